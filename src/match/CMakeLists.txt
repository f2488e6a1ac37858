ringside_library(match
    SOURCES directory.cpp match.cpp match_process.cpp match_rooms.cpp open_room_matcher.cpp
    LINKS ringside_process)
