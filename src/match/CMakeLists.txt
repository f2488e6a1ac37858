add_subdirectory(matchers)

ringside_library(match
    SOURCES directory.cpp match.cpp match_desk.cpp match_groups.cpp match_process.cpp match_rooms.cpp
    LINKS ringside_matchers ringside_process)
