ringside_test(client SOURCES bots_test.cpp client_test.cpp scripted_server.cpp session_test.cpp LINKS ringside_play)
