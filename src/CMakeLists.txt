string(REPLACE " " ";" folders "${ringside_layers}")
foreach(folder IN LISTS folders ITEMS world/maps world/paths)
    add_subdirectory(${folder})
endforeach()

ringside_check_links(${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB_RECURSE files CONFIGURE_DEPENDS *.h *.cpp)
add_custom_command(OUTPUT layers_checked
    COMMAND ${CMAKE_COMMAND} -DSOURCES=${CMAKE_CURRENT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/layers.cmake
    COMMAND ${CMAKE_COMMAND} -E touch layers_checked
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/layers.cmake
    COMMENT "Checking the direction of includes")
add_custom_target(ringside_layers DEPENDS layers_checked)
add_dependencies(ringside ringside_layers)
