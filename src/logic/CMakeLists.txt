ringside_library(logic SOURCES .
    LINKS ringside_cluster ringside_process)
