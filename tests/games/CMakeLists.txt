ringside_test(games SOURCES big_challenge_test.cpp state_test.cpp world_test.cpp LINKS ringside_games ringside_testing)
target_include_directories(games_test PRIVATE ${PROJECT_SOURCE_DIR}/games)
