add_executable(newer_server newer_server.cpp)
target_include_directories(newer_server PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(newer_server PRIVATE ringside_cli ringside_games)
ringside_warnings(newer_server)

ringside_test(admin SOURCES host_test.cpp http_test.cpp player_test.cpp reload_test.cpp
    LINKS ringside_shm ringside_test_support)
target_compile_definitions(admin_test PRIVATE RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>"
    RINGSIDE_NEWER_SERVER="$<TARGET_FILE:newer_server>")
add_dependencies(admin_test newer_server test_server)
