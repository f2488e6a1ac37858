ringside_library(process SOURCES .
    LINKS ringside_io ringside_shm PkgConfig::systemd)
target_link_options(ringside_process INTERFACE LINKER:--build-id)
