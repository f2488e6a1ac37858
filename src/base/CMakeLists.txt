ringside_library(base SOURCES .
    LINKS ringside_schema fmt::fmt spdlog::spdlog tl::expected tsl::robin_map PkgConfig::sodium
        nlohmann_json::nlohmann_json)
