ringside_library(base
    SOURCES client_error.cpp control.cpp error.cpp game_guard.cpp log.cpp
    LINKS ringside_schema fmt::fmt spdlog::spdlog tl::expected tsl::robin_map PkgConfig::sodium
        nlohmann_json::nlohmann_json)
