add_executable(test_server test_server.cpp)
target_include_directories(test_server PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_server PRIVATE ringside_cli ringside_games)
ringside_warnings(test_server)

ringside_test(play SOURCES account_test.cpp connection_test.cpp match_test.cpp matchmaking_test.cpp party_test.cpp
        fair_share_test.cpp recovery_test.cpp replay_test.cpp world_test.cpp
    LINKS ringside_shm ringside_test_support)
target_compile_definitions(play_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>")
add_dependencies(play_test test_server)

ringside_test(limits SOURCES limits_test.cpp storage_fault_test.cpp
    LINKS ringside_gate ringside_test_redis Threads::Threads)
target_compile_definitions(limits_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>")
add_dependencies(limits_test test_server)
