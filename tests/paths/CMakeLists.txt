ringside_test(paths SOURCES map_test.cpp reference.cpp route_test.cpp LINKS ringside_paths)
# The plain searches that routes are compared with would take minutes otherwise.
set_source_files_properties(reference.cpp PROPERTIES COMPILE_OPTIONS -O2)
