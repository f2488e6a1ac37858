# Clients compile these files too, so they use nothing but the standard library.
ringside_library(paths
    SOURCES areas.cpp corner_graph.cpp corner_search.cpp grid.cpp map.cpp pathfinder.cpp prepare.cpp
        region_walk.cpp regions.cpp tile_map.cpp)
# Unoptimised, a large map would take too long to load.
target_compile_options(ringside_paths PRIVATE -O2 -fno-exceptions)
# The landmark estimate is quicker with vector maxima. The answers are the same.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(ringside_paths PRIVATE -msse4.1)
endif()
