ringside_library(shm
    SOURCES bell.cpp board.cpp fabric.cpp fan_out.cpp outbox.cpp run_directory.cpp segment.cpp
    LINKS ringside_base Boost::headers Threads::Threads)
