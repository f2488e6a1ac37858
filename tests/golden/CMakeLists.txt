ringside_test(golden SOURCES golden_test.cpp LINKS ringside_test_support)
target_compile_definitions(golden_test PRIVATE RINGSIDE_GOLDEN="${CMAKE_CURRENT_SOURCE_DIR}")
