#pragma once

#include <deque>

#include "support/test_redis.h"

namespace ringside::test {

/// A TestRedis that also listens on a free port of the loopback address.
struct PortRedis {
    explicit PortRedis(Arguments options = {}, std::uint16_t chosen = free_port());

    /// One that nothing listened on a moment ago.
    static std::uint16_t free_port();

    [[nodiscard]] bool says(const Arguments& command, std::string_view text) const;
    /// The options of a replica of this server.
    [[nodiscard]] Arguments as_replica() const { return {"--replicaof", "127.0.0.1", std::to_string(port)}; }
    void await_replicas(unsigned count) const;

    std::uint16_t port;
    TestRedis redis;
};

/// A primary, its replica, and one Sentinel, all in step once constructed.
struct SentinelGroup {
    SentinelGroup();

    [[nodiscard]] RedisEndpoint endpoint() const;
    /// Sends `SENTINEL question main`, and returns the answer as text.
    std::string ask(const std::string& question) const;

    PortRedis primary;
    PortRedis replica{primary.as_replica()};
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
    /// Gives the first shard a replica, and returns once every node knows of it.
    PortRedis& add_replica();
    /// Kills the replica or its primary, and returns once the other of the two shows it with `flags`.
    void fail(PortRedis& node, const std::string& flags);

    std::deque<PortRedis> shards;
    std::optional<PortRedis> replica;
};

}  // namespace ringside::test
