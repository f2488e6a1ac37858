add_subdirectory(matchers)

ringside_library(match
    SOURCES directory.cpp envoy.cpp envoy_errands.cpp match.cpp match_desk.cpp match_groups.cpp match_process.cpp
        match_rooms.cpp post.cpp
    LINKS ringside_matchers ringside_persist ringside_process)
