ringside_library(room
    SOURCES live_room.cpp live_room_booking.cpp live_room_game.cpp live_room_seats.cpp
        room_output.cpp room_process.cpp room_server.cpp
    LINKS ringside_process)
