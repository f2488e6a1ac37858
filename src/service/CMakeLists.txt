ringside_library(service SOURCES .
    LINKS ringside_wire)
