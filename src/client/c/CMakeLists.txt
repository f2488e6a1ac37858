ringside_library(c SOURCES .
    LINKS ringside_client)
