ringside_library(matchers
    SOURCES kinds.cpp open_room_matcher.cpp
    LINKS tsl::robin_map)
