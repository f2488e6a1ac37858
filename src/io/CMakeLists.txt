ringside_library(io SOURCES .
    LINKS ringside_base PkgConfig::uring Threads::Threads)
