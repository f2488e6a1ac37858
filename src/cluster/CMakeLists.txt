ringside_library(cluster SOURCES .
    LINKS ringside_persist ringside_service)
