#include "logic/hosts/hosts.h"

#include "base/log.h"
#include "base/timer_queue.h"
#include "logic/hosts/cluster_ownership.h"
#include "persist/redis/reply.h"

namespace ringside::logic {
namespace {

/// A lone host takes every escrow in Redis for its own. So on an outside Redis it must not meet another host.
class LoneHost final : public Hosts {
public:
    LoneHost(Runtime& runtime, const Config& config, RedisLink& redis)
        : runtime_(runtime), config_(config), redis_(redis) {}

    /// Shows that this host is running, so that a second host refuses to start.
    Change advance() override {
        if (config_.redis && runtime_.self().index == 0 && redis_.available() &&
            presence_.is_due(runtime_.now())) {
            const std::string presence = fmt::format("{} {}", runtime_.host_id(), runtime_.random());
            redis_.send(show_lone_host_command(presence), [](const redisReply*) {});
        }
        return Change::none;
    }

    /// A host checks for a cluster when it starts, but Redis may have been away then.
    void allow_sweep(std::function<void(Duration)> done) override {
        if (!config_.redis) return done({});
        redis_.send(hosts_command(), [this, done](const redisReply* reply) {
            if (!succeeded(reply, "to look for other hosts")) return done(100ms);
            const std::string before = std::exchange(heartbeat_, read_heartbeat(*reply));
            if (heartbeat_.empty() || heartbeat_ == before) return done({});
            if (!before.empty())
                log::error(
                    "other hosts run a cluster on this Redis, so this one is not ready. To join it, set "
                    "host.name");
            done(config_.timeouts.lease);
        });
    }

private:
    Runtime& runtime_;
    const Config& config_;
    RedisLink& redis_;
    /// Not part of `next_deadline`, so it may run up to 500 ms late.
    Every presence_{900ms};
    std::string heartbeat_;
};

class ClusterHosts final : public Hosts {
public:
    ClusterHosts(Runtime& runtime, const Config& config, RedisLink& redis)
        : runtime_(runtime), membership_(runtime, config, redis) {}

    Change advance() override {
        membership_.advance();
        if (known_changes_ == membership_.changes()) return Change::none;
        const bool was_absent = known_absences_ != membership_.absences();
        known_changes_ = membership_.changes();
        known_absences_ = membership_.absences();
        return was_absent ? Change::absence : Change::members;
    }
    [[nodiscard]] TimePoint next_deadline() const override { return membership_.next_deadline(); }
    std::unique_ptr<Ownership> make_ownership(PlayerContext& player) override {
        return std::make_unique<ClusterOwnership>(player, membership_);
    }

    [[nodiscard]] bool has_lease() const override { return membership_.has_lease(); }
    [[nodiscard]] HostId home() const override { return runtime_.host_id(); }

    [[nodiscard]] std::vector<const ClusterHost*> others_for(PlayerId player) const override {
        const std::vector<ClusterHost>& hosts = membership_.open_hosts();
        std::vector<const ClusterHost*> others;
        for (std::size_t tried = 0; tried < hosts.size() && others.size() < max_others; ++tried) {
            const ClusterHost& host = hosts[(raw(player) + tried) % hosts.size()];
            if (host.id != home()) others.push_back(&host);
        }
        return others;
    }

    [[nodiscard]] bool sweeps_for_itself(HostId host) const override {
        return host != home() && membership_.find(host) != nullptr;
    }

    /// The living hosts share out the entries of the hosts that are gone.
    [[nodiscard]] bool must_sweep(const IndexedEscrow& entry) const override {
        if (entry.home == home()) return true;
        if (sweeps_for_itself(entry.home)) return false;
        const auto& hosts = membership_.open_hosts().empty() ? membership_.hosts() : membership_.open_hosts();
        return !hosts.empty() && hosts[raw(entry.player) % hosts.size()].id == home();
    }

private:
    static constexpr std::size_t max_others = 3;

    Runtime& runtime_;
    Membership membership_;
    std::uint64_t known_changes_ = 0;
    std::uint64_t known_absences_ = 0;
};

}  // namespace

std::unique_ptr<Hosts> make_hosts(Runtime& runtime, const Config& config, RedisLink& redis) {
    if (config.is_in_cluster()) return std::make_unique<ClusterHosts>(runtime, config, redis);
    return std::make_unique<LoneHost>(runtime, config, redis);
}

}  // namespace ringside::logic
