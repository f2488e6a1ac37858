cmake_minimum_required(VERSION 3.25)
project(ringside VERSION 0.1.0 DESCRIPTION "A server for room-based mobile games" LANGUAGES CXX)

option(RINGSIDE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RINGSIDE_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RINGSIDE_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(schema)
foreach(folder base world/paths io shm process persist maps gate logic match room client cli)
    add_subdirectory(src/${folder})
endforeach()
add_subdirectory(games)

if(RINGSIDE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(RINGSIDE_BENCHMARKS)
    add_subdirectory(bench)
endif()
