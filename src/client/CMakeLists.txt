# Games link this into their apps, so it takes headers from src/base but none of its libraries.
ringside_library(client
    SOURCES client.cpp input_log.cpp session.cpp session_requests.cpp session_seat.cpp session_world.cpp
        socket_link.cpp
    LINKS ringside_schema ringside_world)
add_subdirectory(c)
