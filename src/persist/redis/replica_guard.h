#pragma once

#include <climits>
#include <deque>
#include <memory>

#include "persist/redis/connection.h"

namespace ringside {

/// A replica that a Sentinel or a Cluster knows of.
struct KnownReplica {
    static constexpr unsigned never_promoted = UINT_MAX;

    /// It is following the primary now, or may be about to take its place.
    bool is_working = false;
    /// A failover prefers the lowest rank, and among equals the replica with the most data.
    unsigned rank = 0;
};

/// How many replicas must confirm a write: every working one, and one more if a failover would prefer a
/// failed one to all of those. A failed replica can come back, without the write, just in time to be
/// promoted.
std::size_t replicas_to_await(const std::vector<KnownReplica>& replicas);

/// Holds a connection's replies back until the replicas have the writes that led to them. One WAIT covers all
/// the commands that were sent during the previous WAIT.
class ReplicaGuard {
public:
    ReplicaGuard(RedisConnection& connection, RedisEndpoint::Kind kind)
        : connection_(connection), kind_(kind) {}

    void send(std::vector<std::string> command, RedisLink::Done done);
    /// Call before the connection is flushed.
    void ask_for_confirmation(std::size_t replicas);
    /// The connection has closed, so the outcome of the returned commands is unknown.
    std::deque<RedisLink::Done> abandon();

    [[nodiscard]] std::size_t held() const { return held_.size(); }

private:
    struct Held {
        RedisLink::Done done;
        std::shared_ptr<redisReply> reply;
    };

    void on_wait(const redisReply& confirmations, std::size_t replicas);

    RedisConnection& connection_;
    RedisEndpoint::Kind kind_;
    std::deque<Held> held_;
    /// Counted from the front of `held_`: those with a reply, and those that the WAIT under way covers.
    std::size_t answered_ = 0;
    std::size_t covered_ = 0;
};

}  // namespace ringside
