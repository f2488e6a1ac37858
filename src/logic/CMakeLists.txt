ringside_library(logic
    SOURCES game_lobby.cpp lobby_guard.cpp shard.cpp logic.cpp logic_process.cpp player_agent.cpp player_data.cpp player_outcomes.cpp player_party.cpp player_requests.cpp
        player_session.cpp player_ticket.cpp player_world.cpp
    LINKS ringside_persist ringside_process)
