ringside_library(admin
    SOURCES admin_server.cpp host_readings.cpp players.cpp prometheus.cpp
        admin_client.cpp steering_commands.cpp reload.cpp restarts.cpp saved_data.cpp upgrade.cpp host_commands.cpp top.cpp world_readings.cpp
        reload_report.cpp
    LINKS ringside_config ringside_match ringside_persist ringside_room CLI11::CLI11 PkgConfig::httplib)
# People and scripts wait for these, and optimising their libraries' templates only slows the build.
target_compile_options(ringside_admin PRIVATE -O0)
