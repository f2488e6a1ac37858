ringside_library(shm SOURCES .
    LINKS ringside_service Boost::headers Threads::Threads)
