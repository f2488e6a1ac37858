# Clients compile these files too, so they use nothing but the standard library.
ringside_library(paths SOURCES .)
# Unoptimised, a large map would take too long to load.
target_compile_options(ringside_paths PRIVATE -O2 -fno-exceptions)
# The landmark estimate is quicker with vector maxima. The answers are the same.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    target_compile_options(ringside_paths PRIVATE -msse4.1)
endif()
