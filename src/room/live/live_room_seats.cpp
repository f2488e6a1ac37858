// A seat's way from entry to its end.

#include "room/live/live_room.h"

namespace ringside {

std::optional<Seat> LiveRoom::seat_of(const Claim& claim) const {
    return find_seat([&](const SeatState& seat) { return seat.is_human() && seat.claim == claim; });
}

std::optional<Seat> LiveRoom::seat_of(ConnectionId connection) const {
    return find_seat(
        [&](const SeatState& seat) { return seat.stage == Stage::playing && seat.connection == connection; });
}

Millis LiveRoom::deadline_after(Millis wait) {
    // The clock is up to a tick behind, and a seat must not lapse early.
    const Millis deadline = state_.now + tick_length + wait;
    state_.next_deadline = std::min(state_.next_deadline, deadline);
    return deadline;
}

void LiveRoom::on(const control::SeatRevokeT& revoke) {
    const std::optional<Seat> seat = seat_of(revoke.claim);
    if (!seat) return;
    // Logic will discard the result, but the game must hear that the player is gone.
    apply([&] { state_.joined.contains(*seat) ? leave(*seat, LeaveReason::left) : free_seat(*seat); });
}

void LiveRoom::on(const control::SeatAbandonT& abandon) {
    const std::optional<Seat> seat = seat_of(abandon.claim);
    if (!seat) return;
    apply([&] {
        if (state_.joined.contains(*seat)) return leave(*seat, LeaveReason::left);
        end_seat(*seat, {.ending = control::Ending::refunded, .reason = wire::RefundReason::not_entered});
    });
}

void LiveRoom::on(const control::ResultStoredT& stored) {
    std::erase_if(state_.endings, [&](const SeatEnding& ending) { return ending.claim == stored.claim; });
}

void LiveRoom::on(const control::EnterRoomT& enter) {
    if (const std::optional<Seat> inside = seat_of(enter.connection);
        inside && enter.request != 0 && state_.seats[*inside].enter_request == enter.request) {
        return welcome(*inside);
    }
    const std::optional<Seat> seat = find_seat([&](const SeatState& held) {
        return !held.is_booked() && held.player.id == enter.player && held.token_expires > state_.now &&
               held.token == enter.token;
    });
    if (!seat) {
        return context_.control.send(
            Address::gate(gate_of(enter.connection)),
            control::EnterRefusedT{.connection = enter.connection, .request = enter.request});
    }
    apply([&] {
        // The old connection may be half open still, and the game hears of drops and returns in pairs.
        if (state_.connected.contains(*seat)) drop(*seat);
        if (state_.seats[*seat].stage == Stage::free) return on(enter);
        const bool returns = state_.joined.contains(*seat);
        if (!returns) join_cluster(*seat);
        connect(*seat, enter);
        returns ? call("on_return", &Game::on_return, *seat) : join(*seat);
        if (state_.connected.contains(*seat)) call("on_snapshot", &Game::on_snapshot, *seat);
    });
    output_.flush();
}

void LiveRoom::connect(Seat seat, const control::EnterRoomT& enter) {
    SeatState& held = state_.seats[seat];
    held.stage = Stage::playing;
    held.connection = enter.connection;
    held.enter_request = enter.request;
    held.token = {};
    held.token_connection = ConnectionId::none;
    held.token_expires = {};
    held.deadline = Millis::max();
    state_.played = true;
    for (SeatState& other : state_.seats) other.others_entered |= other.serial == held.serial;
    state_.connected.insert(seat);
    given_map_.erase(seat);
    welcome(seat);
    if (world_) world_->send_view(seat);
    report_seat(seat, tick_length);
}

void LiveRoom::join(Seat seat) {
    if (state_.mode.rules.endless) state_.seats[seat].survives_at = deadline_after(state_.mode.duration);
    state_.joined.insert(seat);
    call("on_join", &Game::on_join, seat);
}

void LiveRoom::open_route(Seat seat) {
    const SeatState& held = state_.seats[seat];
    const Millis patience = std::min(state_.mode.flush, tick_length);
    context_.control.send(Address::gate(gate_of(held.connection)),
                          control::RouteOpenedT{.connection = held.connection,
                                                .room = id(),
                                                .handle = handle_,
                                                .seat = seat,
                                                .max_delay_ms = static_cast<std::uint32_t>(patience.count()),
                                                .request = held.enter_request});
}

void LiveRoom::announce_seats(bool with_entry) {
    for (const Seat seat : state_.connected) with_entry ? welcome(seat) : open_route(seat);
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        if (state_.seats[seat].is_human() && !state_.seats[seat].is_booked()) report_seat(seat);
    }
    repeat_endings();
}

void LiveRoom::welcome(Seat seat) {
    const SeatState& held = state_.seats[seat];
    open_route(seat);
    wire::EnteredT entered{.room = raw(id()),
                           .game = state_.mode.game,
                           .seat = seat,
                           .team = held.player.team,
                           .last_input = held.last_input,
                           .time_ms = static_cast<std::uint64_t>(state_.now.count())};
    if (world_) {
        entered.map_width = world_->map().width();
        entered.map_height = world_->map().height();
        entered.map_hash = world_->map().hash();
        entered.cell = pack(world_->cell_of(seat));
    }
    unwelcomed_.erase(seat);
    if (!tell(seat, entered, held.enter_request)) unwelcomed_.insert(seat);
}

void LiveRoom::on(const control::LeaveRoomT& leaving) {
    const auto seat = seat_of(leaving.connection);
    if (!seat) return context_.close_route(leaving.connection, id());
    apply([&] { leave(*seat, LeaveReason::left); });
}

void LiveRoom::on(const control::DroppedT& dropped) {
    if (const auto seat = seat_of(dropped.connection)) apply([&] { drop(*seat); });
}

void LiveRoom::drop_gate(unsigned gate) {
    apply([&] {
        for (const Seat seat : SeatSet{state_.connected}) {
            if (state_.connected.contains(seat) && gate_of(state_.seats[seat].connection) == gate) drop(seat);
        }
    });
}

void LiveRoom::resync(Seat seat) {
    output_.flush();
    output_.end_gap(seat);
    if (!state_.connected.contains(seat)) return;
    if (unwelcomed_.contains(seat)) welcome(seat);
    tell(seat, wire::GapT{});
    if (world_) world_->send_view(seat);
    apply([&] { call("on_snapshot", &Game::on_snapshot, seat); });
}

void LiveRoom::disconnect(Seat seat) {
    if (!state_.connected.contains(seat)) return;
    output_.flush();
    output_.end_gap(seat);
    state_.connected.erase(seat);
    const ConnectionId connection = std::exchange(state_.seats[seat].connection, ConnectionId::none);
    context_.control.send(Address::gate(gate_of(connection)),
                          control::RouteClosedT{.connection = connection, .room = id()}, tick_length);
}

void LiveRoom::drop(Seat seat) {
    disconnect(seat);
    state_.seats[seat].stage = Stage::dropped;
    state_.seats[seat].deadline = deadline_after(state_.reconnect_timeout);
    report_seat(seat, tick_length);
    call("on_drop", &Game::on_drop, seat);
}

void LiveRoom::leave(Seat seat, LeaveReason reason) {
    Result result = call("on_leave", &Game::on_leave, seat, reason);
    if (state_.joined.contains(seat)) settle(seat, std::move(result));
}

void LiveRoom::end_seat(Seat seat, SeatEnding ending) {
    const SeatState held = state_.seats[seat];
    if (held.stage == Stage::free) return;
    free_seat(seat);
    // Logic has not asked for a reserved seat yet, and will be told "denied" if it does.
    if (held.stage == Stage::reserved || held.stage == Stage::bot) return;
    ending.claim = held.claim;
    hash_output(ending.result.reward, object_bytes(ending.result.rating_change));
    hash_output(raw(held.player.id), ending.result.changes);
    state_.endings.push_back(ending);
    if (!context_.withholds_results)
        context_.control.send(context_.runtime.logic_of(held.player.id), describe(ending));
}

void LiveRoom::free_seat(Seat seat) {
    disconnect(seat);
    // The seat of one who was knocked out of a match that takes no latecomers stays empty.
    if (!state_.joined.contains(seat) || state_.mode.takes_latecomers(state_.now))
        plan_fill(state_.mode.bot_fill);
    state_.joined.erase(seat);
    state_.bots.erase(seat);
    if (world_) world_->exit(seat);
    seats_changed_ = true;
    if (const SeatState held = std::exchange(state_.seats[seat], {}); held.is_booked()) break_up(held.serial);
}

void LiveRoom::report_seat(Seat seat, Duration patience) {
    const SeatState& held = state_.seats[seat];
    control::SeatStatusT status{.claim = held.claim,
                                .room = state_.key,
                                .server = context_.runtime.self().index,
                                .entered = held.connection};
    if (held.token_expires > state_.now) {
        status.token = held.token;
        status.token_connection = held.token_connection;
    }
    context_.control.send(context_.runtime.logic_of(held.player.id), status, patience);
}

control::SeatResultT LiveRoom::describe(const SeatEnding& ending) const {
    return {.claim = ending.claim,
            .room = state_.key,
            .server = context_.runtime.self().index,
            .ending = ending.ending,
            .reason = ending.reason,
            .reward = ending.result.reward,
            .rating_change = ending.result.rating_change,
            .changes = ending.result.changes,
            .game = state_.mode.game,
            .changes_shape = ending.changes_shape,
            .saved_version = ending.saved_version,
            .build = context_.runtime.build()};
}

}  // namespace ringside
