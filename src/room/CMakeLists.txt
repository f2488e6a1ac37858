ringside_library(room
    SOURCES live_room.cpp live_room_booking.cpp live_room_game.cpp live_room_seats.cpp live_room_world.cpp
        room_event.cpp room_output.cpp room_server.cpp room_server_journal.cpp room_server_share.cpp
        journal.cpp replay.cpp room_process.cpp map_shelf.cpp replay_file.cpp replay_writer.cpp
        room_memory.cpp game_shapes.cpp saved_room.cpp
    LINKS ringside_maps ringside_process ringside_shape ringside_world)
