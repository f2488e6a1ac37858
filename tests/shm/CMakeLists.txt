ringside_test(shm
    SOURCES fabric_test.cpp fan_out_test.cpp ring_test.cpp
    LINKS ringside_shm)
# For the headers that it shares with the benchmarks.
target_include_directories(shm_test PRIVATE ${PROJECT_SOURCE_DIR})

add_executable(layout_probe layout_probe.cpp)
target_link_libraries(layout_probe PRIVATE ringside_shm)
target_compile_options(layout_probe PRIVATE -O0 -g2 -fno-access-control)
# Only Debian's own Python finds the modules of Debian's packages.
add_test(NAME SharedMemory.ChangesOnlyWithItsVersion
    COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/layout.py $<TARGET_FILE:layout_probe>)
