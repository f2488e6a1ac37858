ringside_test(hosts SOURCES failover_test.cpp redis_group.cpp two_hosts_test.cpp
    LINKS ringside_persist ringside_test_redis)
target_compile_definitions(hosts_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>")
add_dependencies(hosts_test test_server)
