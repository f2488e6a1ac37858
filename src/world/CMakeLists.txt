# Clients run this too, so it takes headers from src/base but none of its libraries.
ringside_library(world SOURCES .
    LINKS ringside_paths ringside_schema)
