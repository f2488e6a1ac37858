ringside_library(room SOURCES . journal live replay
    LINKS ringside_maps ringside_process ringside_shape ringside_world)
