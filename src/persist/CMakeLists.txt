set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS functions.lua)
file(READ functions.lua lua)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/persist/functions.lua.inc CONTENT "R\"lua(@lua@)lua\"\n" @ONLY)

ringside_library(persist
    SOURCES account_store.cpp audit.cpp layout.cpp ledger_check.cpp player_store.cpp redis_client.cpp
        redis_connection.cpp redis_setup.cpp reply.cpp
    LINKS ringside_base ringside_io PkgConfig::hiredis)
