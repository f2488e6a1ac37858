ringside_library(test_support
    SOURCES raw_client.cpp subprocess.cpp test_client.cpp test_host.cpp
    LINKS ringside_base nlohmann_json::nlohmann_json GTest::gtest PkgConfig::hiredis)
target_include_directories(ringside_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(ringside_test_support PRIVATE -O0)
target_compile_definitions(ringside_test_support PRIVATE RINGSIDE_BINARY="${PROJECT_BINARY_DIR}/ringside")
