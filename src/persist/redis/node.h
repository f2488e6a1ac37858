#pragma once

#include "base/error.h"
#include "persist/redis/replica_guard.h"
#include "persist/redis/survey.h"
#include "persist/redis/topology.h"

namespace ringside {

/// A connection to one server, which reconnects by itself and tries that server's addresses in turn.
/// Once a second it checks that the server is still a primary and still takes writes.
class RedisNode final : public RedisTopology {
public:
    RedisNode(const RedisSetting& setting, RedisAccess access);

    /// Disconnects, and uses these servers from now on. With an empty list the node stays idle.
    void aim_at(const std::vector<RedisEndpoint::Server>& servers);
    /// Closes the connection, and goes on to the next address.
    void reject(RedisProblem problem);
    /// How many replicas the topology wants to confirm each write, even if this server has lost sight of
    /// them.
    void expect_replicas(std::size_t count) { expected_replicas_ = count; }

    /// The key for the test write. On a Cluster it must be in one of this server's slots.
    [[nodiscard]] const std::string& probe_key() const { return probe_key_; }
    void set_probe_key(std::string key) { probe_key_ = std::move(key); }

    void send(std::vector<std::string> command, Done done) override;
    [[nodiscard]] bool available() const override;
    TimePoint poll(TimePoint now) override;
    [[nodiscard]] const RedisNode* obstacle() const override {
        return phase_ == Phase::ready ? nullptr : this;
    }
    [[nodiscard]] RedisState state() const override { return state_; }

    [[nodiscard]] const std::vector<RedisEndpoint::Server>& servers() const { return servers_; }
    /// The name of the server in use.
    [[nodiscard]] const std::string& host() const { return address_.server.host; }
    /// Not every address has failed yet.
    [[nodiscard]] bool is_on_first_round() const;
    [[nodiscard]] bool is_hopeless() const { return problem_.permanent; }
    [[nodiscard]] Failure failure() const;

private:
    enum class Phase : std::uint8_t { resting, greeting, ready, closed };

    [[nodiscard]] bool has_room_below(std::size_t limit) const;
    [[nodiscard]] bool is_local() const { return !setting_.endpoint.unix_socket.empty(); }
    [[nodiscard]] bool is_checked() const;
    [[nodiscard]] std::size_t replicas() const;
    [[nodiscard]] TimePoint connect_at() const;
    TimePoint follow_name(TimePoint now);
    void connect();
    void check();
    void on_survey(const Survey& survey);
    void probe_writes(std::optional<RedisProblem> withheld);
    void on_ready();
    void on_closed(RedisProblem why, std::deque<Done> unanswered);
    /// Sets the state, and logs a change. No problem means that all is well.
    void report(const std::optional<RedisProblem>& problem);

    const RedisSetting& setting_;
    RedisAccess access_;
    std::vector<RedisEndpoint::Server> servers_;
    std::string name_;
    ServerAddresses addresses_;
    ServerAddress address_;
    /// Also chooses the next address to try.
    std::size_t failures_ = 0;
    Phase phase_ = Phase::resting;
    RedisState state_ = RedisState::connecting;
    TimePoint retry_at_;
    Duration back_off_;
    TimePoint deadline_ = never;
    std::deque<Done> failed_;
    TimePoint fail_at_;
    RedisProblem problem_{"it has not answered yet. Check its name, its load and the network."};
    /// The outage that the log already knows of.
    std::string logged_;
    std::size_t expected_replicas_ = 0;
    /// The most replicas seen on this connection. The count must not fall when a replica is promoted.
    std::size_t seen_replicas_ = 0;
    std::string probe_key_ = "rs:probe";
    TimePoint check_at_;
    RedisConnection connection_;
    ReplicaGuard guard_{connection_, setting_.endpoint.kind};
};

}  // namespace ringside
