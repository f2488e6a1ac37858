#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "config/config.h"
#include "persist/redis/link.h"
#include "persist/redis/problem.h"

namespace ringside {

enum class RedisAccess : std::uint8_t {
    /// Logs the settings that can lose confirmed writes, unless the endpoint accepts that.
    read_write,
    /// For start-up: as `read_write`, but refuses those settings.
    durable_write,
    /// Neither stamps the format nor loads the functions.
    read_only,
    /// As `read_write`, but a reply never waits for a replica.
    unconfirmed_write,
    /// Only signs in, to ask a Sentinel or a node of a Cluster where the data is.
    discovery,
};

constexpr bool awaits_replicas(RedisAccess access) {
    return access == RedisAccess::read_write || access == RedisAccess::durable_write;
}

/// All that an empty Redis needs before the stores can use it, for a link that has no handshake.
std::vector<std::vector<std::string>> setup_commands();

/// The handshake of a new connection: signs in, checks the versions of Redis and of the data, and loads
/// the library. It writes only what is missing, so it also passes on a Redis that is full or read-only.
/// `done` is not called if a reply is lost.
void set_up_redis(RedisLink& link, const RedisEndpoint& endpoint, RedisAccess access,
                  std::function<void(std::optional<RedisProblem>)> done);

}  // namespace ringside
