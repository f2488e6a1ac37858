ringside_library(net SOURCES . http proxy tcp tls websocket
    LINKS ringside_io ringside_wire Boost::headers OpenSSL::SSL)
# Beast is slow to compile, and only this file needs it.
set_source_files_properties(http/http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
