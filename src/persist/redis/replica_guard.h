#pragma once

#include <deque>
#include <memory>

#include "persist/redis/connection.h"

namespace ringside {

/// Holds a connection's replies back until the replicas have all that led to them. One WAIT covers all that
/// were sent while the last one was under way.
class ReplicaGuard {
public:
    explicit ReplicaGuard(RedisConnection& connection) : connection_(connection) {}

    void send(std::vector<std::string> command, RedisLink::Done done);
    /// Call before the connection is flushed. It takes every replica, since any of them may be the one
    /// promoted.
    void ask_for_confirmation(std::size_t replicas);
    /// The connection has closed, so the outcome of all these is unknown.
    std::deque<RedisLink::Done> abandon();

    [[nodiscard]] std::size_t held() const { return held_.size(); }

private:
    struct Held {
        RedisLink::Done done;
        std::shared_ptr<redisReply> reply;
    };

    void on_wait(const redisReply& confirmations, std::size_t replicas);

    RedisConnection& connection_;
    std::deque<Held> held_;
    /// Counted from the front of `held_`: those with a reply, and those that the WAIT under way covers.
    std::size_t answered_ = 0;
    std::size_t covered_ = 0;
};

}  // namespace ringside
