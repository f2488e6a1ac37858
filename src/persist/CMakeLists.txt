set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS functions.lua lobby.lua operator.lua world.lua)
file(READ functions.lua players)
file(READ lobby.lua lobby)
file(READ operator.lua operator)
file(READ world.lua world)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/persist/functions.lua.inc CONTENT "R\"lua(@players@@lobby@@operator@@world@)lua\"\n" @ONLY)

ringside_library(persist
    SOURCES account_store.cpp audit.cpp layout.cpp ledger_check.cpp lobby_store.cpp membership.cpp player_store.cpp
        redis_client.cpp redis_cluster.cpp redis_connection.cpp redis_durability.cpp redis_node.cpp redis_sentinel.cpp
        redis_setup.cpp replica_guard.cpp reply.cpp roster.cpp
    LINKS ringside_base ringside_io PkgConfig::hiredis)
