ringside_test(store SOURCES damage_test.cpp migration_test.cpp outcome_test.cpp restore_test.cpp
    LINKS ringside_gate ringside_test_redis)
target_compile_definitions(store_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>"
    RINGSIDE_FORMAT_1="${CMAKE_CURRENT_SOURCE_DIR}/format-1.rdb")
add_dependencies(store_test test_server)
