ringside_test(maps SOURCES moving_ai_test.cpp tiled_test.cpp LINKS ringside_maps)

ringside_test(map_commands SOURCES map_commands_test.cpp LINKS ringside_test_support ringside_paths)
target_compile_definitions(map_commands_test PRIVATE RINGSIDE_BINARY="$<TARGET_FILE:ringside>")
add_dependencies(map_commands_test ringside)
