ringside_library(gate
    SOURCES connection_table.cpp gate.cpp gate_frames.cpp gate_process.cpp gate_routes.cpp gate_sessions.cpp
        origin.cpp resume_token.cpp tcp_transport.cpp
    LINKS ringside_persist ringside_process)
