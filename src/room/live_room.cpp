#include "room/live_room.h"

#include "base/log.h"

namespace ringside {

LiveRoom::LiveRoom(RoomContext& context, std::uint32_t handle, RoomState state, const GameType& type)
    : context_(context), handle_(handle), state_(std::move(state)), type_(type) {
    state_.seats.resize(state_.mode.room_size);
}

void LiveRoom::start_game() {
    game_ = type_.create();
    game_->on_start(*this);
}

void LiveRoom::on_input(const InputHeader& header, Bytes payload) {
    SeatState& seat = state_.seats[header.seat()];
    if (header.number() <= seat.last_input) return;
    seat.last_input = header.number();
    if (header.type() >= first_reserved_type) return reject(header.seat(), "that type of input is reserved");
    apply([&] { game_->on_input(*this, header.seat(), {header.type(), payload}); });
}

void LiveRoom::tick() {
    state_.now += tick_length;
    if (state_.closed) return;
    apply([&] {
        if (game_) game_->on_tick(*this);
        if (state_.next_deadline <= state_.now) expire_seats();
        if (state_.now >= state_.mode.duration) finish();
    });
}

void LiveRoom::expire_seats() {
    state_.next_deadline = Millis::max();
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        const SeatState& held = state_.seats[seat];
        if (held.stage == Stage::free || held.stage == Stage::playing) continue;
        if (held.deadline > state_.now) {
            state_.next_deadline = std::min(state_.next_deadline, held.deadline);
        } else if (held.stage == Stage::dropped) {
            leave(seat, LeaveReason::timed_out);
        } else {
            end_seat(seat, {.ending = control::Ending::refunded, .reason = wire::RefundReason::not_entered});
        }
    }
}

void LiveRoom::finish_game() {
    if (game_) game_->on_finish(*this);
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        if (state_.joined.contains(seat)) {
            leave(seat, LeaveReason::finished);
        } else {
            end_seat(seat, {.ending = control::Ending::rematch});
        }
    }
    seats_changed_ = true;
}

void LiveRoom::abort(wire::RefundReason reason) {
    for (Seat seat = 0; seat < state_.mode.room_size; ++seat) {
        end_seat(seat, {.ending = control::Ending::refunded, .reason = reason});
    }
    after_seats_changed();
}

void LiveRoom::abort_for_exception() {
    std::string what = "an unknown exception";
    try {
        throw;
    } catch (const std::exception& exception) {
        what = exception.what();
    } catch (...) {  // NOLINT(bugprone-empty-catch): it has no text to add.
    }
    log::error("room {:016x} is aborted, since {} threw: {}", raw(id()), state_.mode.game, what);
    abort(wire::RefundReason::room_aborted);
}

void LiveRoom::after_seats_changed() {
    if (free_seats() == state_.seats.size()) {
        state_.closed = true;
        game_.reset();
    }
    report_status();
}

void LiveRoom::report_status(std::uint64_t serial, bool accepted) {
    seats_changed_ = false;
    control::RoomStatusT status{.room = state_.key,
                                .mode = state_.mode.name,
                                .closed = state_.closed,
                                .free_seats = static_cast<std::uint16_t>(free_seats()),
                                .age_ms = static_cast<std::uint64_t>(state_.now.count()),
                                .serial = serial,
                                .accepted = accepted};
    std::int64_t ratings = 0;
    for (const SeatState& seat : state_.seats) {
        if (seat.stage == Stage::free) continue;
        status.players.push_back(raw(seat.player.id));
        ratings += seat.player.rating;
    }
    status.rating =
        static_cast<std::int32_t>(ratings / std::max<std::int64_t>(std::ssize(status.players), 1));
    // Nobody waits for a mere change: the matcher reads it before the next ticket.
    context_.control.send(Address::match(), status, serial != 0 ? 0ms : tick_length);
}

void LiveRoom::repeat_endings() {
    for (const SeatEnding& ending : state_.endings) {
        context_.control.try_send(context_.runtime.logic_of(ending.claim.player()), describe(ending));
    }
}

}  // namespace ringside
