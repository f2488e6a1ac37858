ringside_library(gate
    SOURCES authenticator.cpp connection_table.cpp gate.cpp gate_frames.cpp gate_process.cpp gate_routes.cpp
        gate_sessions.cpp jwt_verifier.cpp resume_token.cpp
    LINKS ringside_persist ringside_process ringside_transport OpenSSL::Crypto nlohmann_json::nlohmann_json)

ringside_library(transport
    SOURCES acceptor.cpp http.cpp origin.cpp proxy_header.cpp tcp_transport.cpp tcp_transport_layers.cpp tls_identity.cpp
        tls_server.cpp tls_stream.cpp web_files.cpp web_stream.cpp websocket.cpp
    LINKS ringside_base ringside_io Boost::headers OpenSSL::SSL)
# Beast is slow to compile, and only this file needs it.
set_source_files_properties(http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
