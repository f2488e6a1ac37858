ringside_library(io
    SOURCES event_loop.cpp
    LINKS ringside_base PkgConfig::uring)
