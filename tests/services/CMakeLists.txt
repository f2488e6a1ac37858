ringside_test(services
    SOURCES connection_table_test.cpp fair_share_test.cpp overload_test.cpp room_clock_test.cpp
    LINKS ringside_gate ringside_matchers ringside_room)
