ringside_library(logic SOURCES . features hosts
    LINKS ringside_cluster ringside_process)
