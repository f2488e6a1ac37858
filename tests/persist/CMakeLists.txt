ringside_library(test_redis
    SOURCES test_redis.cpp
    LINKS ringside_test_support PkgConfig::hiredis)

ringside_test(persist
    SOURCES audit_test.cpp client_test.cpp store_test.cpp
    LINKS ringside_persist ringside_test_redis Threads::Threads)
