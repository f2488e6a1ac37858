ringside_library(c
    SOURCES connected.cpp driven.cpp events.cpp requests.cpp world.cpp
    LINKS ringside_client)
