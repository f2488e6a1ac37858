ringside_library(config SOURCES .
    LINKS ringside_wire tomlplusplus::tomlplusplus)
# It runs once at start-up, and optimising its library's templates only slows the build.
set_source_files_properties(config_file.cpp PROPERTIES COMPILE_OPTIONS -O0)
