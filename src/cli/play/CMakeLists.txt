ringside_library(play
    SOURCES bot.cpp bots_command.cpp client_command.cpp delivery_log.cpp game_json.cpp json_lines.cpp
        pending_moves.cpp relay_strategy.cpp scoreboard.cpp strategy.cpp swarm.cpp swarm_process.cpp
        websocket_layer.cpp world_check.cpp
    LINKS ringside_base ringside_client ringside_matchers Boost::headers flatbuffers::flatbuffers
        nlohmann_json::nlohmann_json)
# It handles a line at a time, and optimising its libraries' templates only slows the build.
set_source_files_properties(game_json.cpp PROPERTIES COMPILE_OPTIONS -O0)
