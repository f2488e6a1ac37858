# Games see the public headers alone, as a studio's do.
add_library(ringside_games STATIC catalog.cpp relay/relay.cpp)
target_include_directories(ringside_games PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ringside_games PUBLIC ringside_matchers)
ringside_warnings(ringside_games)
