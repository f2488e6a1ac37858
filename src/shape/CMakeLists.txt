ringside_library(shape SOURCES .
    LINKS ringside_base)
