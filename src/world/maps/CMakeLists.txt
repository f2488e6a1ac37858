ringside_library(maps SOURCES .
    LINKS ringside_base ringside_paths nlohmann_json::nlohmann_json pugixml::pugixml ZLIB::ZLIB PkgConfig::zstd)
# Unoptimised, a large map would take too long to read.
target_compile_options(ringside_maps PRIVATE -O2)
