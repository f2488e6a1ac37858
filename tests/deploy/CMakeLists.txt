# One small game, in each of the releases that a studio might ship.
ringside_library(test_releases SOURCES releases.cpp LINKS ringside_cli)
target_include_directories(ringside_test_releases PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(ringside_test_releases PRIVATE -O0)

ringside_test(deploy SOURCES hooks_test.cpp inspect_test.cpp upgrade_test.cpp LINKS ringside_test_redis)
target_compile_definitions(deploy_test PRIVATE RINGSIDE_RELEASES="${PROJECT_BINARY_DIR}/release_"
    RINGSIDE_TEST_SERVER="$<TARGET_FILE:test_server>")

foreach(release first swapped added widened migrated careless faulty echoing aborting)
    add_executable(release_${release} main.cpp)
    target_compile_definitions(release_${release} PRIVATE RINGSIDE_RELEASE="${release}")
    target_link_libraries(release_${release} PRIVATE ringside_test_releases)
    add_dependencies(deploy_test release_${release})
endforeach()
