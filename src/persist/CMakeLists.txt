set(scripts functions.lua lobby.lua operator.lua saved.lua world.lua)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts})
foreach(script ${scripts})
    file(READ ${script} text)
    string(APPEND source "${text}")
endforeach()
string(SHA256 version "${source}")
string(SUBSTRING ${version} 0 12 version)
configure_file(library_source.h.in ${PROJECT_BINARY_DIR}/generated/persist/library_source.h @ONLY)

ringside_library(persist
    SOURCES account_store.cpp audit.cpp kept_index.cpp layout.cpp ledger_check.cpp library.cpp lobby_store.cpp membership.cpp
        migration.cpp player_store.cpp record_reader.cpp roster.cpp shape_registry.cpp
    LINKS ringside_base ringside_io ringside_shape PkgConfig::hiredis)
add_subdirectory(redis)
