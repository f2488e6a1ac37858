ringside_library(wire SOURCES .
    LINKS ringside_base)
