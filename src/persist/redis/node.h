#pragma once

#include "base/error.h"
#include "base/timer_queue.h"
#include "persist/redis/replica_guard.h"
#include "persist/redis/topology.h"

namespace ringside {

/// A connection to one server, which reconnects by itself and tries that server's addresses in turn.
class RedisNode final : public RedisTopology {
public:
    RedisNode(const RedisSetting& setting, RedisAccess access);

    /// Leaves the present server, if any, for these. With none it rests. Resolving their names blocks, and
    /// throws a Failure if none has an address.
    void aim_at(const std::vector<RedisEndpoint::Server>& servers);
    /// Closes the connection, and goes on to the next address.
    void reject(RedisProblem problem);
    /// How many the topology might promote, even if this server has lost sight of them.
    void expect_replicas(std::size_t count) { expected_replicas_ = count; }

    void send(std::vector<std::string> command, Done done) override;
    [[nodiscard]] bool available() const override;
    TimePoint poll(TimePoint now) override;
    [[nodiscard]] const RedisNode* obstacle() const override {
        return phase_ == Phase::ready ? nullptr : this;
    }

    [[nodiscard]] const std::vector<RedisEndpoint::Server>& servers() const { return servers_; }
    /// The numeric address in use.
    [[nodiscard]] const std::string& host() const { return addresses_.at(address_).host; }
    /// Not every address has failed yet.
    [[nodiscard]] bool is_on_first_round() const { return failures_ < addresses_.size(); }
    [[nodiscard]] bool is_hopeless() const { return problem_.permanent; }
    [[nodiscard]] Failure failure() const;

private:
    enum class Phase : std::uint8_t { resting, greeting, ready, closed };

    [[nodiscard]] bool has_room_below(std::size_t limit) const;
    [[nodiscard]] bool watches_replicas() const;
    [[nodiscard]] std::size_t replicas() const { return std::max(expected_replicas_, seen_replicas_); }
    void connect();
    void ask_role();
    void on_ready();
    void on_closed(const std::string& why, std::deque<Done> unanswered);

    const RedisSetting& setting_;
    RedisAccess access_;
    std::vector<RedisEndpoint::Server> servers_;
    std::string name_;
    std::vector<RedisEndpoint> addresses_;
    std::size_t address_ = 0;
    std::size_t failures_ = 0;
    Phase phase_ = Phase::resting;
    TimePoint connect_at_;
    Duration back_off_;
    TimePoint deadline_ = never;
    std::deque<Done> failed_;
    TimePoint fail_at_;
    RedisProblem problem_{"it has not answered yet. Check its load and the network."};
    /// The outage that the log already knows of.
    std::string logged_;
    std::size_t expected_replicas_ = 0;
    /// The most on this connection. A primary whose replica was promoted must not pass for one with fewer.
    std::size_t seen_replicas_ = 0;
    Every role_check_{1s};
    RedisConnection connection_;
    ReplicaGuard guard_{connection_};
};

}  // namespace ringside
