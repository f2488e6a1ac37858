ringside_library(gate
    SOURCES authenticator.cpp jwt_verifier.cpp
        connection_table.cpp gate.cpp gate_frames.cpp gate_process.cpp gate_routes.cpp gate_sessions.cpp
        origin.cpp resume_token.cpp tcp_transport.cpp
    LINKS ringside_persist ringside_process)
target_link_libraries(ringside_gate PUBLIC OpenSSL::Crypto nlohmann_json::nlohmann_json)
