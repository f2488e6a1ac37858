ringside_library(testing
    SOURCES test_room.cpp
    LINKS ringside_matchers ringside_room)
