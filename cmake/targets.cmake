function(ringside_warnings target)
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
