cmake_minimum_required(VERSION 3.25)
project(four_in_a_row LANGUAGES CXX)

if(RINGSIDE_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(ringside GIT_REPOSITORY ${RINGSIDE_GIT_URL} GIT_TAG ${RINGSIDE_GIT_TAG})
    FetchContent_MakeAvailable(ringside)
elseif(NOT TARGET ringside::server)
    find_package(ringside REQUIRED)
endif()

add_executable(four_server main.cpp)
target_link_libraries(four_server PRIVATE ringside::server)
ringside_messages(four_server four.fbs)

add_executable(four_test test.cpp)
target_link_libraries(four_test PRIVATE ringside::testing)
ringside_messages(four_test four.fbs)
