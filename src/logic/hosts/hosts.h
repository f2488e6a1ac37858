#pragma once

#include <memory>

#include "persist/stores/cluster_store.h"
#include "persist/stores/player_store.h"
#include "service/service.h"

/// All that differs in logic between a lone host and a cluster. The defaults here are those of a lone host.
namespace ringside::logic {

class PlayerContext;

/// Which host may write one player.
class Ownership {
public:
    virtual ~Ownership() = default;

    /// Another host owns the player, so this host only reads the record.
    [[nodiscard]] virtual bool is_remote() const { return false; }
    /// The owner that a write must name, if any.
    [[nodiscard]] virtual std::optional<Owner> fence() const { return std::nullopt; }

    /// `clients_epoch` is the owner epoch that the client last heard of, or 0.
    virtual void on_session_opened(std::uint32_t /*clients_epoch*/) {}
    /// Redis has yet to hear that the player has connected to this host.
    [[nodiscard]] virtual bool must_claim() const { return false; }
    virtual void claim() {}
    /// Another host may have served the client since the record was read.
    [[nodiscard]] virtual bool may_be_behind_client() const { return false; }

    /// If another host owns the player, that host is reminded of it, or replaced if it is gone.
    virtual void remind_owner() {}
    virtual void cancel_reminder() {}
    /// Moves the player to the right host. Returns true if it did something, so that the order of steps
    /// starts again.
    virtual bool advance() { return false; }
    [[nodiscard]] virtual bool is_idle() const { return true; }
};

/// The hosts that share this host's Redis, as one logic process sees them.
class Hosts {
public:
    enum class Change : std::uint8_t {
        none,
        /// A host has joined or left.
        members,
        /// This host was out of the cluster for a time, so other hosts may have taken its players.
        absence,
    };

    virtual ~Hosts() = default;

    virtual Change advance() = 0;
    [[nodiscard]] virtual TimePoint next_deadline() const { return never; }
    virtual std::unique_ptr<Ownership> make_ownership(PlayerContext& /*player*/) {
        return std::make_unique<Ownership>();
    }

    /// Without its lease, a host may neither charge a fee nor sweep.
    [[nodiscard]] virtual bool has_lease() const { return true; }
    /// What this host files its escrows under in the index.
    [[nodiscard]] virtual HostId home() const { return 0; }
    /// A few other hosts that take players. The choice differs between players, which spreads the load.
    [[nodiscard]] virtual std::vector<const ClusterHost*> others_for(PlayerId /*player*/) const { return {}; }
    /// Where the player goes if this host drains, or null.
    [[nodiscard]] const ClusterHost* drain_target(PlayerId player) const {
        const std::vector<const ClusterHost*> others = others_for(player);
        return has_lease() && !others.empty() ? others.front() : nullptr;
    }

    /// Calls `done` with zero if a sweep may start, or else with how long to wait before asking again.
    virtual void allow_sweep(std::function<void(Duration)> done) { done({}); }
    /// That host is alive, and sweeps its own part of the index.
    [[nodiscard]] virtual bool sweeps_for_itself(HostId /*home*/) const { return false; }
    [[nodiscard]] virtual bool must_sweep(const IndexedEscrow& /*entry*/) const { return true; }
};

std::unique_ptr<Hosts> make_hosts(Runtime& runtime, const Config& config, RedisLink& redis);

}  // namespace ringside::logic
