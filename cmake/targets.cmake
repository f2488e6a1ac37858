function(ringside_warnings target)
    # The code is kept free of warnings for Debian 12's GCC. A new warning of a later GCC must not stop a build.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
        set(RINGSIDE_WERROR OFF)
    endif()
    # Designated initialisers leave out the fields whose defaults are right.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
        -Wno-missing-field-initializers $<$<BOOL:${RINGSIDE_WERROR}>:-Werror>)
endfunction()

# ringside_library(gate SOURCES ... LINKS ...) makes the target ringside_gate.
function(ringside_library name)
    cmake_parse_arguments(ARG "" "" "SOURCES;LINKS" ${ARGN})
    add_library(ringside_${name} STATIC ${ARG_SOURCES})
    target_include_directories(ringside_${name} PUBLIC
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_link_libraries(ringside_${name} PUBLIC ${ARG_LINKS})
    ringside_warnings(ringside_${name})
endfunction()
