ringside_library(maps
    SOURCES json_outline.cpp map_file.cpp moving_ai.cpp reading.cpp scenario.cpp tile_data.cpp tiled.cpp tmj.cpp
            tmx.cpp
    LINKS ringside_base ringside_paths nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB PkgConfig::zstd)
# Unoptimised, a large map would take too long to read.
target_compile_options(ringside_maps PRIVATE -O2)
