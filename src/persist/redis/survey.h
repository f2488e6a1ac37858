#pragma once

#include "persist/redis/link.h"
#include "persist/redis/setup.h"

namespace ringside {

/// What an outside Redis says about its role, its replicas and its access list.
struct Survey {
    /// It is not a primary, or does not say whether it is. It must not be used.
    std::optional<RedisProblem> wrong_role;
    /// Its access list withholds a command that is needed.
    std::optional<RedisProblem> withheld;
    /// How many replicas must confirm a write, as far as this server knows.
    std::size_t replicas = 0;
};

/// A primary forgets a replica as soon as it disconnects. Without a Sentinel or Cluster, this key remembers
/// that there was a replica. It holds the primary's replication id.
inline constexpr const char* replicated_key = "rs:replicated";

/// Also keeps `replicated_key` up to date. `done` is not called if a reply is lost.
void survey_server(RedisLink& link, RedisEndpoint::Kind kind, RedisAccess access,
                   std::function<void(const Survey&)> done);

}  // namespace ringside
