find_package(GTest REQUIRED)
include(GoogleTest)

# ringside_test(shm SOURCES ... LINKS ...) makes the executable shm_test.
function(ringside_test name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
    add_executable(${name}_test ${ARG_SOURCES})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name}_test PRIVATE ${ARG_LINKS} GTest::gmock_main)
    ringside_warnings(${name}_test)
    # Tests spend their time compiling, not running.
    target_compile_options(${name}_test PRIVATE -O0)
    gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 180)
endfunction()

foreach(folder support shape shm persist paths maps matchers services games client host wire play store deploy hosts admin golden sim chaos fuzz bench)
    add_subdirectory(${folder})
endforeach()
