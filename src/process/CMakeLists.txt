ringside_library(process
    SOURCES process.cpp
    LINKS ringside_io ringside_shm PkgConfig::systemd)
