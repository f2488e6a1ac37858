add_subdirectory(admin)
add_subdirectory(play)

ringside_library(config
    SOURCES build.cpp compatibility.cpp stored_rooms.cpp
        config_file.cpp config_keys.cpp host_state.cpp redis_url.cpp room_binary.cpp settings.cpp
    LINKS ringside_base ringside_matchers ringside_persist ringside_room ringside_shm
        nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)

ringside_library(cli
    SOURCES child.cpp command_line.cpp doctor.cpp host_setup.cpp inspect.cpp janitor.cpp listeners.cpp
            listeners_check.cpp map_commands.cpp preflight.cpp private_redis.cpp replay_command.cpp roles.cpp
            supervisor.cpp up.cpp world_entry.cpp
    LINKS ringside_admin ringside_config ringside_gate
          ringside_logic ringside_match ringside_room ringside_persist ringside_play
          ringside_maps ringside_paths CLI11::CLI11 PkgConfig::systemd)
# These run once at start-up, and optimising their libraries' templates only slows the build.
set_source_files_properties(command_line.cpp config_file.cpp doctor.cpp inspect.cpp replay_command.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(command_line.cpp PROPERTIES
    COMPILE_DEFINITIONS RINGSIDE_VERSION="${PROJECT_VERSION}")

add_executable(ringside main.cpp)
target_link_libraries(ringside PRIVATE ringside_cli ringside_games)
