ringside_library(io
    SOURCES event_loop.cpp receive_buffers.cpp worker.cpp
    LINKS ringside_base PkgConfig::uring Threads::Threads)
