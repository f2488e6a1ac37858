#include "logic/hosts/cluster_ownership.h"

namespace ringside::logic {
namespace {

constexpr Duration lease_timeout = 1s;
constexpr Duration lease_poll = 20ms;
constexpr Duration take_timeout = 2s;

}  // namespace

HostId ClusterOwnership::owner() const {
    const PlayerRecord& record = player_.record();
    // Until a host has taken the player for the first time, the owner is the host that charged the fee.
    return record.owner.host != 0 || !record.escrow ? record.owner.host : record.escrow->host;
}

void ClusterOwnership::on_session_opened(std::uint32_t clients_epoch) {
    clients_epoch_ = clients_epoch;
    unclaimed_ = player_.session().connection();
}

bool ClusterOwnership::must_claim() const {
    return player_.session().is_connected() && unclaimed_ == player_.session().connection();
}

/// Only the host of the client's latest login has served it since. The owner epoch tells whether that is this
/// host.
bool ClusterOwnership::may_be_behind_client() const {
    return player_.session().state() == Session::State::loading &&
           clients_epoch_ != player_.record().owner.epoch;
}

/// A host with no lease takes no new players, but goes on serving those that it has.
void ClusterOwnership::claim() {
    Session& session = player_.session();
    const bool is_new_here =
        session.state() == Session::State::loading && (!player_.is_loaded() || is_remote());
    if (!is_new_here || membership_.has_lease()) {
        take();
    } else if (player_.has_come(session.since() + lease_timeout)) {
        session.refuse(wire::ErrorCode::try_again);
    } else {
        player_.wake_by(player_.now() + lease_poll);
    }
}

void ClusterOwnership::take(std::optional<std::uint32_t> lapsed_epoch) {
    const SessionKey key = player_.session().is_connected() ? player_.session().key() : SessionKey{};
    unclaimed_ = ConnectionId::none;
    const auto then = [this, key](Verdict verdict) {
        if (verdict == Verdict::stale_session && key == player_.session().key()) player_.session().kick();
        // The previous owner may still have a connection of this player's.
        const HostId previous = player_.record().owner.previous;
        if (verdict == Verdict::applied && previous != 0)
            player_.shard().control.send(Address::match(),
                                         control::PlayerChangedT{.player = player_.id(), .host = previous});
    };
    const auto give_up = [this, key] {
        Session& session = player_.session();
        if (key != session.key()) return;
        if (session.state() == Session::State::loading) {
            session.refuse(wire::ErrorCode::try_again);
        } else {
            unclaimed_ = session.connection();
        }
    };
    // A player who is here already can return to a match while this waits, so it need not be given up.
    const bool is_here = player_.is_loaded() && !is_remote();
    player_.write({.send = player_.step(&PlayerStore::take, player_.id(), self(), key, lapsed_epoch),
                   .then = then,
                   .give_up = give_up,
                   .give_up_at = is_here ? never : player_.now() + take_timeout});
}

bool ClusterOwnership::advance_owned() {
    must_remind_owner_ = false;
    const PlayerRecord& record = player_.record();
    // Another host has bound the escrow to a seat here, and this host has yet to receive it.
    if (record.escrow && record.escrow->host == 0) {
        take();
        return true;
    }
    const bool has_seat = record.escrow && record.escrow->binding;
    if (!player_.shard().runtime.is_draining() || !player_.session().is_online() || has_seat) return false;
    const ClusterHost* target = player_.shard().hosts->drain_target(player_.id());
    if (target != nullptr) player_.session().redirect(record, *target);
    return target != nullptr;
}

bool ClusterOwnership::advance_remote() {
    const PlayerRecord& record = player_.record();
    Session& session = player_.session();
    if (session.is_revoked_by(record) || is_older(session.key(), record.owner.session)) session.kick();
    if (session.is_connected() && (!record.escrow || !record.escrow->binding)) {
        unclaimed_ = session.connection();
        return true;
    }
    // An offline player needs a living owner only for an escrow or a party.
    if (!record.escrow && record.party.empty()) must_remind_owner_ = false;
    if (!session.is_connected() && !must_remind_owner_) return false;
    if (const ClusterHost* known = membership_.find(owner())) {
        leave_to(*known);
        return false;
    }
    player_.call<std::vector<ClusterHost>>([this](auto done) { membership_.read_afresh(done); },
                                           [this](const std::vector<ClusterHost>& hosts) {
                                               const auto found =
                                                   std::ranges::find(hosts, owner(), &ClusterHost::id);
                                               if (found != hosts.end()) return leave_to(*found);
                                               if (std::ranges::count(hosts, self(), &ClusterHost::id) != 0)
                                                   return take(player_.record().owner.epoch);
                                               // This host has no lease. Another host takes the player, or
                                               // the sweep does once the lease is back.
                                               must_remind_owner_ = false;
                                               player_.session().refuse(wire::ErrorCode::try_again);
                                           });
    return true;
}

void ClusterOwnership::leave_to(const ClusterHost& owner) {
    must_remind_owner_ = false;
    player_.shard().control.send(
        Address::match(),
        control::PlayerChangedT{.player = player_.id(), .host = owner.id, .is_reminder = true});
    // A connection that came during the look-up is claimed first.
    if (player_.session().is_connected() && !must_claim())
        player_.session().redirect(player_.record(), owner);
}

}  // namespace ringside::logic
