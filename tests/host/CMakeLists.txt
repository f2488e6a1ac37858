ringside_test(host
    SOURCES config_test.cpp doctor_test.cpp run_directory_test.cpp start_up_test.cpp supervisor_test.cpp
    LINKS ringside_config ringside_test_support)
target_compile_definitions(host_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>")
add_dependencies(host_test test_server)
