// In a world, one host holds a player: that of their seat, or else that of their newest connection.

#include "logic/player_agent.h"

namespace ringside {
namespace {

constexpr Duration lease_patience = 1s;
constexpr Duration lease_glance = 20ms;
constexpr Duration take_patience = 2s;
constexpr std::size_t hosts_told_to_clients = 3;

/// Before its first host has taken it, a record belongs to whoever charged it.
HostId holder_of(const PlayerRecord& record) {
    return record.owner.host != 0 || !record.escrow ? record.owner.host : record.escrow->host;
}

}  // namespace

void PlayerAgent::on_reminder() {
    must_find_holder_ = party_is_stale_ = true;
    if (loaded_ || call_) on_doubt();
}

void PlayerAgent::note_holder(const PlayerRecord& next) {
    const bool has_changed =
        loaded_ && (next.owner.epoch != record_.owner.epoch || next.owner.host != record_.owner.host);
    // Only another host's refund ends a tenure while there is a seat.
    if (has_changed && binding() != nullptr) revoke_seat();
    is_foreign_ = holder_of(next) != shard_.runtime.host_id();
    if (!has_changed) return;
    if (is_in_party() && party_.code != next.party) leave_roster(party_.code);
    drop_copies(next);
    if (is_online()) retell_at_ = now();
}

bool PlayerAgent::is_outranked() const {
    return session_.number() < record_.session || rank_of(session_) < rank_of(record_.owner.session);
}

bool PlayerAgent::knows_all_the_client_does() const {
    return !shard_.world || established_ || (clients_tenure_ != 0 && clients_tenure_ <= record_.owner.epoch);
}

bool PlayerAgent::take_for_connection() {
    const bool is_newcomer = !established_ && !accepted_ && (!loaded_ || is_foreign_);
    if (!is_newcomer || shard_.world->has_lease()) {
        take();
    } else if (has_come(connected_at_ + lease_patience)) {
        refuse_session(wire::ErrorCode::try_again);
    } else {
        wake_by(now() + lease_glance);
        return false;
    }
    return true;
}

void PlayerAgent::take(std::optional<std::uint32_t> lapsed_tenure) {
    const SessionKey session = connection_ != ConnectionId::none ? session_ : SessionKey{};
    must_take_ = false;
    const auto then = [this, session](Verdict verdict) {
        if (verdict == Verdict::stale_session && session == session_) kick();
        if (verdict == Verdict::received) attempt_.newly_bound = true;
        if (verdict == Verdict::applied && record_.owner.previous != 0)
            shard_.control.send(Address::match(),
                                control::PlayerChangedT{.player = id_, .host = record_.owner.previous});
    };
    const auto give_up = [this, session] {
        if (session != session_ || connection_ == ConnectionId::none) return;
        established_ || accepted_ ? void(must_take_ = true) : refuse_session(wire::ErrorCode::try_again);
    };
    // One who is here already returns to a match meanwhile, as during any write that Redis does not answer.
    start_write({.send =
                     [this, session, lapsed_tenure](PlayerStore::Done done) {
                         store().take(id_, shard_.runtime.host_id(), session, lapsed_tenure, std::move(done));
                     },
                 .then = then,
                 .give_up = give_up,
                 .give_up_at = loaded_ && !is_foreign_ ? never : now() + take_patience});
}

bool PlayerAgent::tend_whereabouts() {
    must_find_holder_ = false;
    if (escrow() != nullptr && escrow()->host == 0) {
        take();
        return true;
    }
    if (!shard_.runtime.is_draining() || !is_online() || binding() != nullptr || refuge() == nullptr)
        return false;
    redirect(*refuge());
    return true;
}

bool PlayerAgent::tend_foreign() {
    if (is_outranked()) kick();
    const bool is_connected = connection_ != ConnectionId::none;
    if (is_connected && (!record_.escrow || !record_.escrow->binding)) return must_take_ = true;
    const bool needs_a_host = record_.escrow || !record_.party.empty();
    must_find_holder_ = must_find_holder_ && needs_a_host;
    if (!is_connected && !must_find_holder_) return false;
    if (const ClusterHost* owner = shard_.world->find(holder_of(record_))) {
        leave_to(*owner);
        return false;
    }
    start_call<std::vector<ClusterHost>>(
        [this](auto done) { shard_.world->read_afresh(done); },
        [this](const std::vector<ClusterHost>& hosts) {
            const auto owner = std::ranges::find(hosts, holder_of(record_), &ClusterHost::id);
            if (owner != hosts.end()) return leave_to(*owner);
            if (std::ranges::count(hosts, shard_.runtime.host_id(), &ClusterHost::id) != 0)
                return take(record_.owner.epoch);
            // Without a lease, it is left to others, or to the sweep that follows this host's return.
            must_find_holder_ = false;
            refuse_session(wire::ErrorCode::try_again);
        },
        {}, never);
    return true;
}

void PlayerAgent::leave_to(const ClusterHost& owner) {
    must_find_holder_ = false;
    shard_.control.send(Address::match(),
                        control::PlayerChangedT{.player = id_, .host = owner.id, .is_reminder = true});
    // A connection that came during the look-up is dealt with by itself.
    if (connection_ != ConnectionId::none && !must_take_) redirect(owner);
}

void PlayerAgent::redirect(const ClusterHost& host) {
    // A new login needs its token to resume with.
    if (!accepted_ && session_.resume() == 0) tell_gate_of_session();
    shard_.control.send(Address::gate(gate_of(connection_)),
                        control::RedirectT{.connection = connection_,
                                           .session = session_,
                                           .address = host.address,
                                           .websocket_address = host.websocket_address});
    on_session_closed(connection_);
}

const ClusterHost* PlayerAgent::refuge() const {
    if (!shard_.world || !shard_.world->has_lease()) return nullptr;
    const std::vector<ClusterHost>& hosts = shard_.world->open_hosts();
    for (std::size_t tried = 0; tried < hosts.size(); ++tried) {
        const ClusterHost& host = hosts[(raw(id_) + tried) % hosts.size()];
        if (host.id != shard_.runtime.host_id()) return &host;
    }
    return nullptr;
}

void PlayerAgent::list_other_hosts(control::SessionAcceptedT& accepted) const {
    const std::vector<ClusterHost>& hosts = shard_.world->open_hosts();
    for (std::size_t tried = 0; tried < hosts.size() && accepted.other_hosts.size() < hosts_told_to_clients;
         ++tried) {
        const ClusterHost& host = hosts[(raw(id_) + tried) % hosts.size()];
        if (host.id == shard_.runtime.host_id()) continue;
        accepted.other_hosts.push_back(host.address);
        accepted.other_websocket_hosts.push_back(host.websocket_address);
    }
}

}  // namespace ringside
