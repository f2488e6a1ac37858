function(ringside_warnings target)
    # The code is kept free of warnings for Debian 12's GCC. A new warning of a later GCC must not stop a build.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        set(RINGSIDE_WERROR OFF)
    endif()
    # Designated initialisers leave out the fields whose defaults are right.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
        -Wno-missing-field-initializers $<$<BOOL:${RINGSIDE_WERROR}>:-Werror>)
endfunction()

# The sources of a target: those that it names, and all in the folders that it names.
function(ringside_sources result)
    set(sources)
    foreach(entry IN LISTS ARGN)
        if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${entry})
            file(GLOB entry CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${entry}/*.cpp)
        endif()
        list(APPEND sources ${entry})
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# ringside_library(gate SOURCES . auth LINKS ...) makes the target ringside_gate.
function(ringside_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
    ringside_sources(sources ${ARG_SOURCES})
    add_library(ringside_${name} STATIC ${sources})
    target_include_directories(ringside_${name} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_link_libraries(ringside_${name} PUBLIC ${ARG_LINKS})
    ringside_warnings(ringside_${name})
    file(RELATIVE_PATH place ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    if(place MATCHES "^src/([a-z]+)")
        set_target_properties(ringside_${name} PROPERTIES RINGSIDE_FOLDER ${CMAKE_MATCH_1})
        set_property(GLOBAL APPEND PROPERTY RINGSIDE_LIBRARIES ringside_${name})
    endif()
endfunction()
