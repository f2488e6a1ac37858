ringside_test(hosts
    SOURCES failover_test.cpp reaching_redis_test.cpp redis_group.cpp redis_health_test.cpp two_hosts_test.cpp
    LINKS ringside_persist ringside_test_redis)
target_compile_definitions(hosts_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>"
    RINGSIDE_REPAIR_AOF="$<TARGET_FILE:ringside-repair-aof>"
    RINGSIDE_REDIS_MANUAL="${PROJECT_SOURCE_DIR}/docs/redis.md"
    RINGSIDE_REDIS_UNIT="${PROJECT_SOURCE_DIR}/systemd/ringside-redis.service")
add_dependencies(hosts_test ringside-repair-aof test_server)
