ringside_test(shm
    SOURCES fabric_test.cpp fan_out_test.cpp ring_test.cpp
    LINKS ringside_shm)
# For the headers that it shares with the benchmarks.
target_include_directories(shm_test PRIVATE ${PROJECT_SOURCE_DIR})
