#pragma once

#include "cluster/membership.h"
#include "logic/player_context.h"

namespace ringside::logic {

/// In a cluster, one host owns a player: the host of the player's seat, or else the host of the newest
/// connection. Each write carries an owner epoch, which rises when the player moves. Redis refuses an older
/// epoch.
class ClusterOwnership final : public Ownership {
public:
    ClusterOwnership(PlayerContext& player, Membership& membership)
        : player_(player), membership_(membership) {}

    [[nodiscard]] bool is_remote() const override { return player_.is_loaded() && owner() != self(); }
    [[nodiscard]] std::optional<Owner> fence() const override { return player_.record().owner; }

    void on_session_opened(std::uint32_t clients_epoch) override;
    [[nodiscard]] bool must_claim() const override;
    void claim() override;
    [[nodiscard]] bool may_be_behind_client() const override;

    void remind_owner() override { must_remind_owner_ = true; }
    void cancel_reminder() override { must_remind_owner_ = false; }
    bool advance() override { return is_remote() ? advance_remote() : advance_owned(); }
    [[nodiscard]] bool is_idle() const override { return !must_remind_owner_; }

private:
    bool advance_owned();
    bool advance_remote();
    /// With `lapsed_epoch`, this host replaces an owner that is gone.
    void take(std::optional<std::uint32_t> lapsed_epoch = {});
    void leave_to(const ClusterHost& owner);
    [[nodiscard]] HostId owner() const;
    [[nodiscard]] HostId self() const { return player_.shard().runtime.host_id(); }

    PlayerContext& player_;
    Membership& membership_;
    /// The connection that Redis has yet to hear of.
    ConnectionId unclaimed_ = ConnectionId::none;
    std::uint32_t clients_epoch_ = 0;
    bool must_remind_owner_ = false;
};

}  // namespace ringside::logic
