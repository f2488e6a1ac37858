ringside_library(matchers
    SOURCES kinds.cpp open_room_matcher.cpp private_matcher.cpp team_balance.cpp team_matcher.cpp team_packer.cpp
    LINKS tsl::robin_map)
