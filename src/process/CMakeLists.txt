ringside_library(process
    SOURCES build_id.cpp disk_watch.cpp game_watch.cpp process.cpp
    LINKS ringside_io ringside_shm PkgConfig::systemd)
target_link_options(ringside_process INTERFACE LINKER:--build-id)
