ringside_library(maps
    SOURCES map_file.cpp moving_ai.cpp reading.cpp scenario.cpp
    LINKS ringside_base)
