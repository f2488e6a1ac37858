ringside_test(shape SOURCES conversion_test.cpp json_test.cpp property_test.cpp LINKS ringside_shape)

# Each case must fail to compile, with its own message.
foreach(case "NO_DEFAULT:neither a default" "POINTER:pointer, iterator or view" "ARRAY:use std::array"
        "BASE:make the base a field" "UNION:use std::variant" "CONST:const field" "UNORDERED:use std::map")
    string(REGEX MATCH "^([A-Z_]+):(.*)$" case "${case}")
    add_test(NAME CannotBeSaved.${CMAKE_MATCH_1}
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include -D${CMAKE_MATCH_1}
            ${CMAKE_CURRENT_SOURCE_DIR}/unsavable.cpp)
    set_tests_properties(CannotBeSaved.${CMAKE_MATCH_1} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${CMAKE_MATCH_2}")
endforeach()
