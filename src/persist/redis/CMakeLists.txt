target_sources(ringside_persist PRIVATE
    access_list.cpp addresses.cpp append_only_file.cpp client.cpp cluster.cpp connection.cpp credentials.cpp
    durability.cpp node.cpp problem.cpp replica_guard.cpp reply.cpp sentinel.cpp setup.cpp stream.cpp survey.cpp)
target_link_libraries(ringside_persist PUBLIC Boost::headers OpenSSL::SSL)

if(PROJECT_IS_TOP_LEVEL)
    # ringside-redis.service runs this. It is part of the package, so it is built whenever the server is.
    add_executable(ringside-repair-aof repair_aof_main.cpp)
    target_link_libraries(ringside-repair-aof PRIVATE ringside_persist)
    ringside_warnings(ringside-repair-aof)
    cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL add_dependencies ringside ringside-repair-aof)
    install(TARGETS ringside-repair-aof COMPONENT server EXCLUDE_FROM_ALL)
endif()
