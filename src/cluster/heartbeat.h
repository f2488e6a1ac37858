#pragma once

#include <string>
#include <vector>

#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

/// How a host outside a cluster finds out whether one is running on its Redis: it reads the heartbeat twice,
/// a lease apart. The heartbeat of a living cluster changes, and it is empty if there is no cluster.
namespace ringside {

inline std::vector<std::string> heartbeat_command() { return {"HVALS", layout::hosts_key}; }

inline std::string read_heartbeat(const redisReply& leases) {
    std::string heartbeat;
    for (const redisReply* lease : elements_of(leases)) heartbeat += text_of(*lease);
    return heartbeat;
}

}  // namespace ringside
