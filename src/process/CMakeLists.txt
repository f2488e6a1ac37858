ringside_library(process
    SOURCES disk_watch.cpp process.cpp
    LINKS ringside_io ringside_shm PkgConfig::systemd)
