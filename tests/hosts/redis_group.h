#pragma once

#include <deque>

#include "persist/test_redis.h"

namespace ringside::test {

/// A TestRedis that also listens on a free port of the loopback address.
struct PortRedis {
    explicit PortRedis(Arguments options = {}, std::uint16_t chosen = free_port());

    /// One that nothing listened on a moment ago.
    static std::uint16_t free_port();

    [[nodiscard]] bool says(const Arguments& command, std::string_view text) const;

    std::uint16_t port;
    TestRedis redis;
};

/// A primary, its replica, and one Sentinel, all in step once constructed.
struct SentinelGroup {
    SentinelGroup();

    [[nodiscard]] RedisEndpoint endpoint() const;

    PortRedis primary;
    PortRedis replica{{"--replicaof", "127.0.0.1", std::to_string(primary.port)}};
    std::uint16_t sentinel_port = PortRedis::free_port();
    TempDirectory folder;
    std::optional<Subprocess> sentinel;
};

/// Two shards with half of the slots each, and no replicas.
struct SmallCluster {
    SmallCluster();

    [[nodiscard]] RedisEndpoint endpoint() const;
    /// Moves the slot of `key` to the other shard. `meanwhile` runs when the keys have moved, and the slot
    /// has not.
    void move_slot(const std::string& key, const std::function<void()>& meanwhile);

    std::deque<PortRedis> shards;
};

}  // namespace ringside::test
