include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ringside-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ringside_messages.cmake)
