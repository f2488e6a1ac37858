// An escrow's way from ticket to seat to its one ending.

#include "logic/player_agent.h"

namespace ringside {
namespace {

using wire::RefundReason;

constexpr Duration ticket_reminder = 10s;
constexpr Duration seat_retry = 1s;
constexpr Duration seat_check = 60s;
constexpr Duration congestion_retry = 20ms;
constexpr std::size_t small_saved_bytes = 1024;
constexpr std::size_t max_seat_backlog_bytes = 2 * max_room_size * max_saved_bytes;
// A ticket follows a player who is sent away from a draining host.
constexpr Duration time_to_move = 3s;

}  // namespace

bool PlayerAgent::is_bound_to(const Claim& other, const RoomKey& room) const {
    return binding() != nullptr && claim() == other && binding()->room == room;
}

void PlayerAgent::turn_down(const control::AssignedT& assigned) {
    // This may be a repeat of the very message that handed the player over.
    const std::optional<Escrow>& stored = record_.escrow;
    if (stored && stored->binding && stored->binding->room == assigned.room &&
        Claim{id_, stored->id, stored->attempt} == assigned.claim)
        return;
    const bool is_remote = assigned.host != 0 && assigned.host != shard_.runtime.host_id();
    shard_.control.send(is_remote ? Address::match() : Address::room(assigned.server),
                        control::SeatRevokeT{.claim = assigned.claim, .room = assigned.room});
    if (claim() == assigned.claim) withdraw_ticket();
    shard_.control.send(Address::match(), control::TicketClosedT{.claim = assigned.claim});
}

void PlayerAgent::on(const control::AssignedT& assigned) {
    const bool is_cancelling =
        !requests_.empty() && requests_.front().message.type == wire::ClientMessage::Cancel;
    if (claim() != assigned.claim || binding() != nullptr || !attempt_.with_matcher || is_cancelling)
        return turn_down(assigned);
    const HostId other_host = assigned.host != shard_.runtime.host_id() ? assigned.host : 0;
    must_find_holder_ = other_host != 0;
    start_write({.send =
                     [this, assigned, other_host](PlayerStore::Done done) {
                         store().hand_over(assigned.claim, {assigned.room, assigned.server}, other_host,
                                           std::move(done));
                     },
                 .then =
                     [this](Verdict verdict) {
                         withdraw_ticket();
                         attempt_.newly_bound = verdict == Verdict::applied && !is_foreign_;
                     },
                 .fenced_off = [this, assigned] { turn_down(assigned); }});
}

void PlayerAgent::on(const control::TicketStalledT& stalled) {
    if (claim() == stalled.claim) attempt_.stalled = true;
}

void PlayerAgent::on(const control::TicketRefusedT& refused) {
    if (claim() == refused.claim && binding() == nullptr) refund(refused.reason);
}

void PlayerAgent::on(const control::SeatStatusT& status) {
    if (!is_bound_to(status.claim, status.room)) {
        return shard_.control.send(Address::room(status.server),
                                   control::SeatRevokeT{.claim = status.claim, .room = status.room});
    }
    attempt_.seated = true;
    attempt_.newly_bound = false;
    attempt_.entered = status.entered;
    if (attempt_.leaving) return;

    const bool has_token = status.token != wire::Token{} && status.token_connection == connection_;
    if (is_online() && has_token && status.token != std::exchange(attempt_.told_token, status.token)) {
        enter_by_ = std::min(enter_by_, now() + shard_.config.timeouts.enter);
        tell(wire::MatchedT{.ticket = record_.ticket,
                            .room = raw(status.room.id()),
                            .server = status.server,
                            .token = status.token});
    }
    // Otherwise the status is older than this connection, and the question about it is still to be answered.
    if (!is_online() || has_token || attempt_.entered == connection_) attempt_.ask_at = now() + seat_check;
}

void PlayerAgent::on(const control::SeatDeniedT& denied) {
    if (!is_bound_to(denied.claim, denied.room)) return;
    // The seat may have ended with a result that a restore has undone.
    if (denied.room_exists && !attempt_.newly_bound && queued_at_ < shard_.data_lost_at) {
        call_match_off();
        return refund(RefundReason::closed_by_operator);
    }
    const bool never_sat = attempt_.newly_bound || (denied.room_exists && !attempt_.seated);
    if (never_sat) return unbind();
    refund(RefundReason::room_lost);
}

void PlayerAgent::on(const control::SeatResultT& result) {
    const auto confirm = [this, result] {
        shard_.control.send(Address::room(result.server),
                            control::ResultStoredT{.claim = result.claim, .room = result.room}, tick_length);
    };
    if (!is_bound_to(result.claim, result.room)) return confirm();
    switch (result.ending) {
        case control::Ending::settled:
            // If the read fails, the room repeats its result.
            if (!result.changes.empty() && must_load_data(result.game, {}, [this, result] { on(result); }))
                return;
            return end_escrow(
                {.room = result.room.id(), .reward = result.reward, .rating_change = result.rating_change}, 0,
                confirm, apply_changes(result));
        case control::Ending::refunded:
            return end_escrow({.refund = result.reason, .room = result.room.id()}, 0, confirm, {});
        case control::Ending::rematch:
        case control::Ending::missed: break;
    }
    const bool lost_its_party = result.ending == control::Ending::missed && party_.members.size() > 1;
    if (lost_its_party || enter_by_ <= now()) {
        end_escrow({.refund = RefundReason::not_entered, .room = result.room.id()}, 0, confirm, {});
    } else {
        unbind(confirm);
    }
}

void PlayerAgent::on(const IndexedEscrow& indexed) {
    if (!record_.escrow || record_.escrow->id != indexed.escrow) return void_escrow(indexed);
    must_find_holder_ = is_foreign_;
}

void PlayerAgent::tend_escrow() {
    Runtime& runtime = shard_.runtime;
    if (escrow()->host != runtime.host_id()) return refund(RefundReason::host_restarted);
    if (!has_data_for_match()) return;
    if (binding() != nullptr) {
        tend_seat();
    } else {
        tend_ticket();
    }
    if (call_ || escrow()->due - runtime.wall_time() > escrow_lease / 2 || !has_come(attempt_.renew_at))
        return;
    // Tried once, so that a player's return to a match does not wait for it.
    start_write(
        {.send = [this, due = runtime.wall_time() + escrow_lease](
                     PlayerStore::Done done) { store().renew(id_, escrow()->id, due, std::move(done)); },
         .give_up = [this] { attempt_.renew_at = now() + seat_check; },
         .give_up_at = now()});
}

void PlayerAgent::tend_ticket() {
    const Config& config = shard_.config;
    const auto mode = config.modes.find(escrow()->mode);
    if (mode == config.modes.end()) return refund(RefundReason::mode_removed);
    if (shard_.runtime.is_draining()) {
        withdraw_ticket();
        if (refuge() == nullptr || has_come(offline_since_ + time_to_move))
            refund(RefundReason::shutting_down);
        return;
    }
    if (attempt_.leaving) return refund(RefundReason::cancelled);
    if (has_come(queued_at_ + mode->second.max_wait)) {
        return refund(attempt_.stalled ? RefundReason::no_capacity : RefundReason::waited_too_long);
    }
    if (!is_online()) {
        // Others should not be matched with someone who may never come.
        withdraw_ticket();
        const Millis grace = std::min(config.timeouts.enter, config.timeouts.reconnect);
        if (has_come(offline_since_ + grace)) refund(RefundReason::disconnected);
        return;
    }
    if (party_.members.size() > mode->second.team_size(0)) return refund(RefundReason::party_too_large);
    if (!is_party_known() || !has_come(attempt_.ask_at)) return;
    const control::TicketOpenedT ticket{
        .claim = claim(),
        .mode = escrow()->mode,
        .rating = record_.rating,
        .waited_ms = static_cast<std::uint32_t>((now() - queued_at_) / 1ms),
        .code = escrow()->code,
        .party = party_.code,
        .party_version = party_.version,
        .party_size = static_cast<std::uint16_t>(std::max<std::size_t>(party_.members.size(), 1)),
        .fee = escrow()->fee};
    const bool is_sent = shard_.control.try_send(Address::match(), ticket);
    attempt_.with_matcher = attempt_.with_matcher || is_sent;
    wake_by(attempt_.ask_at = now() + (is_sent ? ticket_reminder : congestion_retry));
}

void PlayerAgent::tend_seat() {
    Runtime& runtime = shard_.runtime;
    const Address server = Address::room(binding()->server);
    if (shard_.gone_servers[server.index])
        return attempt_.newly_bound ? unbind() : refund(RefundReason::room_lost);
    if (!has_come(attempt_.ask_at)) return;

    control::SeatRequestT request{.claim = claim(), .room = binding()->room, .rating = record_.rating};
    if (is_online() && !attempt_.leaving) {
        request.connection = connection_;
        request.token = std::bit_cast<wire::Token>(std::array{runtime.random(), runtime.random()});
    }
    if (!attempt_.seated) {
        add_saved_data(request);
        request.name = record_.name;
    }
    const bool is_routine = attempt_.seated && attempt_.entered == connection_;
    bool is_sent = shard_.control.try_send(server, request, is_routine ? tick_length : 0ms);
    // The ring holds only a few requests with large saved data. If they all waited for a retry, the first
    // players of a big match would ask again before the last had asked once.
    if (!is_sent && request.saved.size() > small_saved_bytes &&
        runtime.backlog(server) < max_seat_backlog_bytes) {
        shard_.control.send(server, request);
        is_sent = true;
    }
    if (is_sent && attempt_.leaving) {
        is_sent =
            shard_.control.try_send(server, control::SeatAbandonT{.claim = claim(), .room = binding()->room});
    }
    wake_by(attempt_.ask_at = now() + (is_sent ? seat_retry : congestion_retry));
}

void PlayerAgent::withdraw_ticket() {
    if (!std::exchange(attempt_.with_matcher, false)) return;
    shard_.control.send(Address::match(), control::TicketClosedT{.claim = claim()}, tick_length);
    attempt_.ask_at = {};
}

void PlayerAgent::revoke_seat() {
    shard_.control.send(Address::room(binding()->server),
                        control::SeatRevokeT{.claim = claim(), .room = binding()->room});
}

void PlayerAgent::call_match_off() {
    shard_.control.send(Address::room(binding()->server), control::CloseRoomT{.room = binding()->room});
}

void PlayerAgent::unbind(std::function<void()> then) {
    start_write(
        {.send = [this, old = claim()](PlayerStore::Done done) { store().unbind(old, std::move(done)); },
         .then =
             [then = std::move(then)](Verdict verdict) {
                 if (then && verdict == Verdict::applied) then();
             }});
}

void PlayerAgent::refund(RefundReason reason, std::uint32_t request) {
    // A lost room cannot tell the gate itself.
    if (binding() != nullptr && is_online()) {
        shard_.control.send(Address::gate(gate_of(connection_)),
                            control::RouteClosedT{.connection = connection_, .room = binding()->room.id()});
    }
    end_escrow({.refund = reason, .room = binding() != nullptr ? binding()->room.id() : RoomId::none},
               request, {}, {});
}

void PlayerAgent::end_escrow(const Outcome& outcome, std::uint32_t request, std::function<void()> then,
                             DataChange change) {
    withdraw_ticket();
    if (!change.stored.kept.empty()) shard_.kept_index.add(id_, change.stored.game);
    const PlayerStore::Ending ending{
        .claim = claim(),
        .outcome = outcome,
        .at = shard_.runtime.wall_time(),
        .request = request != 0 ? RequestKey{session_.number(), request} : RequestKey{},
        .data = std::move(change.stored),
        .have_changes_failed = change.has_failed,
        .home = escrow()->home};
    start_write({.send = [this, ending](PlayerStore::Done done) { store().end(ending, std::move(done)); },
                 .then =
                     [this, key = ending.request, copy = std::move(change.copy),
                      then = std::move(then)](Verdict verdict) {
                         if (verdict != Verdict::applied) return;
                         shard_.runtime.gauges().add(
                             record_.outcome && record_.outcome->refund ? Gauge::refunded : Gauge::settled);
                         // It is gone if another host has held the player meanwhile.
                         if (GameCopy* old = data_of(copy.game)) *old = copy;
                         tell_outcome(key.session == session_.number() ? key.id : 0);
                         if (then) then();
                     }});
}

void PlayerAgent::void_escrow(const IndexedEscrow& entry) {
    const PlayerStore::Ending ending{.claim = {id_, entry.escrow, 0},
                                     .outcome = {.refund = RefundReason::not_stored},
                                     .at = shard_.runtime.wall_time(),
                                     .unannounced = true,
                                     .home = entry.home};
    start_write({.send = [this, ending](PlayerStore::Done done) { store().end(ending, std::move(done)); }});
}

}  // namespace ringside
