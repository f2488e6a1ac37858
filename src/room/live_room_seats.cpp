// A seat's way from reserved to ended.

#include "room/live_room.h"

namespace ringside {
namespace {

// Logic needs one write to Redis in this time. If it fails, the ticket is matched again.
constexpr Millis reservation_timeout = 10s;

template <class Predicate>
std::optional<Seat> find_seat(const std::vector<SeatState>& seats, Predicate predicate) {
    const auto found = std::ranges::find_if(seats, predicate);
    if (found == seats.end()) return std::nullopt;
    return static_cast<Seat>(found - seats.begin());
}

bool is_free(const SeatState& seat) { return seat.stage == SeatState::Stage::free; }

}  // namespace

std::optional<Seat> LiveRoom::seat_of(const Claim& claim) const {
    return find_seat(state_.seats,
                     [&](const SeatState& seat) { return !is_free(seat) && seat.claim == claim; });
}

std::optional<Seat> LiveRoom::seat_of(ConnectionId connection) const {
    return find_seat(state_.seats, [&](const SeatState& seat) {
        return seat.stage == Stage::playing && seat.connection == connection;
    });
}

std::size_t LiveRoom::free_seats() const { return std::ranges::count_if(state_.seats, is_free); }

void LiveRoom::set_stage(Seat seat, Stage stage, Millis lasts) {
    SeatState& held = state_.seats[seat];
    held.stage = stage;
    // The clock is up to a tick behind, and a seat must not lapse early.
    held.deadline = state_.now + tick_length + lasts;
    state_.next_deadline = std::min(state_.next_deadline, held.deadline);
}

void LiveRoom::on(const control::ReserveT& reserve) {
    const auto is_new = [&](const control::Reservation& wanted) { return !seat_of(wanted.claim()); };
    const bool accepted =
        !state_.closed && std::cmp_less_equal(std::ranges::count_if(reserve.seats, is_new), free_seats());
    for (const control::Reservation& wanted : reserve.seats) {
        const std::optional<Seat> seat =
            is_new(wanted) ? find_seat(state_.seats, is_free) : seat_of(wanted.claim());
        if (!accepted || !seat || state_.seats[*seat].stage > Stage::reserved) continue;
        state_.seats[*seat] = {.claim = wanted.claim(),
                               .player = {wanted.claim().player(), wanted.rating(), wanted.team()},
                               .serial = reserve.serial};
        set_stage(*seat, Stage::reserved, reservation_timeout);
    }
    state_.closed = free_seats() == state_.seats.size();
    report_status(reserve.serial, accepted);
}

void LiveRoom::on(const control::ReleaseT& release) {
    apply([&] {
        for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
            const SeatState& held = state_.seats[seat];
            if (held.stage == Stage::reserved && held.serial == release.serial) free_seat(seat);
        }
    });
}

void LiveRoom::on(const control::SeatRequestT& request) {
    const Address logic = context_.runtime.logic_of(request.claim.player());
    if (const auto ended = std::ranges::find(state_.endings, request.claim, &SeatEnding::claim);
        ended != state_.endings.end()) {
        return context_.control.send(logic, describe(*ended));
    }
    const std::optional<Seat> seat = seat_of(request.claim);
    if (!seat) {
        return context_.control.send(
            logic, control::SeatDeniedT{.claim = request.claim, .room = request.room, .room_exists = true});
    }

    SeatState& held = state_.seats[*seat];
    if (held.stage == Stage::reserved) {
        held.player.rating = request.rating;
        set_stage(*seat, Stage::granted, state_.enter_timeout);
        if (!game_) apply([&] { start_game(); });
        if (state_.closed) return;
    }
    const bool is_inside = held.stage == Stage::playing && held.connection == request.connection;
    const bool has_token = held.token_holder == request.connection && held.token_expires > state_.now;
    if (request.connection != ConnectionId::none && !is_inside && !has_token) {
        held.token = request.token;
        held.token_holder = request.connection;
        held.token_expires = state_.now + tick_length + state_.enter_timeout;
    }
    report_seat(*seat, is_inside ? tick_length : 0ms);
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
    const std::optional<Seat> seat = find_seat(state_.seats, [&](const SeatState& held) {
        return held.player.id == enter.player && held.token_expires > state_.now && held.token == enter.token;
    });
    if (!seat) {
        return context_.control.send(
            Address::gate(agent_of(enter.connection)),
            control::EnterRefusedT{.connection = enter.connection, .request = enter.request});
    }
    apply([&] {
        // The old connection may be half open still, and the game hears of drops and returns in pairs.
        if (state_.connected.contains(*seat)) drop(*seat);
        if (is_free(state_.seats[*seat])) return on(enter);
        const bool returns = state_.joined.contains(*seat);
        connect(*seat, enter);
        returns ? game_->on_return(*this, *seat) : game_->on_join(*this, *seat);
        if (state_.connected.contains(*seat)) game_->on_snapshot(*this, *seat);
    });
    output_.flush();
}

void LiveRoom::connect(Seat seat, const control::EnterRoomT& enter) {
    SeatState& held = state_.seats[seat];
    held.stage = Stage::playing;
    held.connection = enter.connection;
    held.enter_request = enter.request;
    held.token = {};
    held.token_holder = ConnectionId::none;
    held.token_expires = {};
    state_.joined.insert(seat);
    state_.connected.insert(seat);
    welcome(seat);
    report_seat(seat, tick_length);
}

void LiveRoom::welcome(Seat seat) {
    const SeatState& held = state_.seats[seat];
    const Millis patience = std::min(state_.mode.flush, tick_length);
    context_.control.send(Address::gate(agent_of(held.connection)),
                          control::RouteOpenedT{.connection = held.connection,
                                                .room = id(),
                                                .handle = handle_,
                                                .seat = seat,
                                                .patience_ms = static_cast<std::uint32_t>(patience.count())});
    tell(seat,
         wire::EnteredT{.room = raw(id()),
                        .game = state_.mode.game,
                        .seat = seat,
                        .team = held.player.team,
                        .last_input = held.last_input,
                        .time_ms = static_cast<std::uint64_t>(state_.now.count())},
         held.enter_request);
}

void LiveRoom::on(const control::LeaveRoomT& leaving) {
    if (const auto seat = seat_of(leaving.connection)) apply([&] { leave(*seat, LeaveReason::left); });
}

void LiveRoom::on(const control::DroppedT& dropped) {
    if (const auto seat = seat_of(dropped.connection)) apply([&] { drop(*seat); });
}

void LiveRoom::drop_gate(unsigned gate) {
    apply([&] {
        for (const Seat seat : SeatSet{state_.connected}) {
            if (state_.connected.contains(seat) && agent_of(state_.seats[seat].connection) == gate)
                drop(seat);
        }
    });
}

void LiveRoom::resync(Seat seat) {
    output_.flush();
    output_.end_gap(seat);
    if (!state_.connected.contains(seat)) return;
    tell(seat, wire::GapT{});
    apply([&] { game_->on_snapshot(*this, seat); });
}

void LiveRoom::disconnect(Seat seat) {
    if (!state_.connected.contains(seat)) return;
    output_.flush();
    output_.end_gap(seat);
    state_.connected.erase(seat);
    const ConnectionId connection = std::exchange(state_.seats[seat].connection, ConnectionId::none);
    context_.control.send(Address::gate(agent_of(connection)),
                          control::RouteClosedT{.connection = connection, .room = id()}, tick_length);
}

void LiveRoom::drop(Seat seat) {
    disconnect(seat);
    set_stage(seat, Stage::dropped, state_.reconnect_timeout);
    report_seat(seat, tick_length);
    game_->on_drop(*this, seat);
}

void LiveRoom::leave(Seat seat, LeaveReason reason) {
    const Result result = game_->on_leave(*this, seat, reason);
    if (state_.joined.contains(seat)) settle(seat, result);
}

void LiveRoom::end_seat(Seat seat, SeatEnding ending) {
    const SeatState held = state_.seats[seat];
    if (is_free(held)) return;
    free_seat(seat);
    // Logic has not asked for a reserved seat yet, and will be told "denied" if it does.
    if (held.stage == Stage::reserved) return;
    ending.claim = held.claim;
    state_.endings.push_back(ending);
    context_.control.send(context_.runtime.logic_of(held.player.id), describe(ending));
}

void LiveRoom::free_seat(Seat seat) {
    disconnect(seat);
    state_.joined.erase(seat);
    state_.seats[seat] = {};
    seats_changed_ = true;
}

void LiveRoom::report_seat(Seat seat, Duration patience) {
    const SeatState& held = state_.seats[seat];
    control::SeatStatusT status{.claim = held.claim,
                                .room = state_.key,
                                .server = context_.runtime.self().index,
                                .entered = held.connection};
    if (held.token_expires > state_.now) {
        status.token = held.token;
        status.token_holder = held.token_holder;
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
            .rating_change = ending.result.rating_change};
}

}  // namespace ringside
