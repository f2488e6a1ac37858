ringside_library(room
    SOURCES live_room.cpp live_room_booking.cpp live_room_game.cpp live_room_seats.cpp
        live_room_world.cpp map_shelf.cpp room_output.cpp room_process.cpp room_server.cpp
    LINKS ringside_maps ringside_process ringside_world)
