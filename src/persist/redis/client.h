#pragma once

#include "persist/redis/topology.h"

namespace ringside {

/// A client for one Redis, Sentinel's primary or a Cluster, on the process's own loop. It reconnects by
/// itself. Where there are replicas, a reply is delivered only once they have the writes that led to it.
///
/// The loop must outlive it. Destroying it drops the callbacks of outstanding commands without calling them.
class RedisClient : public RedisLink {
public:
    /// The link is dropped when Redis owes a reply and has sent none for this long.
    static constexpr Duration reply_deadline = 2s;
    /// With this many commands outstanding, `available` is false. At twice as many, `send` fails them.
    static constexpr std::size_t max_outstanding = 131'072;

    RedisClient(EventLoop& loop, const RedisEndpoint& endpoint, RedisAccess access = RedisAccess::read_write);
    RedisClient(const RedisClient&) = delete;
    RedisClient& operator=(const RedisClient&) = delete;
    ~RedisClient() override = default;

    void send(std::vector<std::string> command, Done done) override {
        topology_->send(std::move(command), std::move(done));
    }
    [[nodiscard]] bool available() const override { return topology_->available(); }

    /// Call once per loop turn, just before sleeping. Writes that turn's commands in one go, fails those
    /// that cannot be answered, and reconnects. Returns when it next needs calling, which is `now` if it
    /// ran callbacks, so that their output does not wait for the sleep.
    TimePoint poll(TimePoint now);

    /// From now on, checks once a second that Redis takes writes, and keeps what it finds in `state`.
    void show_state_in(std::atomic<RedisState>& state) { setting_.shown_state = &state; }

    /// Runs the loop until the first check of every server has ended, and for `timeout` at most.
    RedisState await_state(Duration timeout);

    /// Runs the loop until Redis is ready. Otherwise throws a Failure with the cause and the fix: after
    /// `timeout`, or at once when waiting cannot help.
    void wait_until_ready(Duration timeout);

    /// Runs the loop for one attempt to connect, and for `timeout` at most. Throws a Failure only for what
    /// waiting cannot help.
    void try_once(Duration timeout);

private:
    /// Returns a connection that is not ready yet, or null.
    const RedisNode* run_start(Duration timeout, bool tries_again);

    RedisSetting setting_;
    std::unique_ptr<RedisTopology> topology_;
};

}  // namespace ringside
