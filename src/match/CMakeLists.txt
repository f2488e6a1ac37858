ringside_library(matchers SOURCES matchers
    LINKS tsl::robin_map)

ringside_library(match SOURCES .
    LINKS ringside_cluster ringside_matchers ringside_process)
