ringside_library(play
    SOURCES bot.cpp bots_command.cpp client_command.cpp delivery_log.cpp json_lines.cpp relay_strategy.cpp
        scoreboard.cpp strategy.cpp swarm.cpp swarm_process.cpp
    LINKS ringside_base ringside_client ringside_matchers Boost::headers nlohmann_json::nlohmann_json)
