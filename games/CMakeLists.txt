# Games see the public headers alone, as a studio's do.
add_library(ringside_games STATIC catalog.cpp relay/relay.cpp
    big_challenge/big_challenge.cpp big_challenge/bots.cpp big_challenge/shop.cpp)
target_include_directories(ringside_games PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(ringside_games PUBLIC ringside_matchers ringside_world)
ringside_messages(ringside_games big_challenge/challenge.fbs)
ringside_warnings(ringside_games)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS big_challenge/arena.map)
file(READ big_challenge/arena.map arena)
file(CONFIGURE OUTPUT ringside_games_messages/arena.map.inc CONTENT "R\"map(@arena@)map\"\n" @ONLY)
