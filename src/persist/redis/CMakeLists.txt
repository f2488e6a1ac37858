target_sources(ringside_persist PRIVATE
    client.cpp cluster.cpp connection.cpp durability.cpp node.cpp replica_guard.cpp reply.cpp sentinel.cpp setup.cpp)
