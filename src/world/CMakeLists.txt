# Clients run this too, so it takes headers from src/base but none of its libraries.
ringside_library(world
    SOURCES room_world.cpp room_world_sight.cpp walk.cpp world_view.cpp
    LINKS ringside_paths ringside_schema)
