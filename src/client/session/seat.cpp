#include "client/session/seat.h"

namespace ringside::client {

constexpr std::size_t max_unwritten_bytes = std::size_t{1024} * 1024;

void write_input(Link& link, const InputLog::Input& input) {
    FrameBuilder& builder = frame_builder();
    auto& table = builder.begin();
    const auto payload = table.CreateVector(input.payload.data(), input.payload.size());
    link.write(builder.finish(wire::CreateInput(table, input.number, input.type, payload)));
}

bool Seat::expects_entry(bool is_enter_pending) const {
    if (state_ == State::inside) return false;
    return state_ == State::away || is_enter_pending || (state_ == State::entering && !link_.is_logged_in());
}

bool Seat::is_repeat(const event::Matched& match) const {
    return is_for(match) && (state_ == State::inside || match.token == used_token_);
}

bool Seat::is_replaced_by(const event::Matched& match) const {
    // A ticket can move to another room only before the player has entered.
    return !is_for(match) && (match.ticket != match_.ticket || entered_ != RoomId::none);
}

void Seat::on_matched(const event::Matched& match) {
    if (!is_for(match) || match.token != match_.token) events_.push(match);
    match_ = match;
}

void Seat::begin_entry(request::Enter& enter) {
    enter.room = enter.room.value_or(match_.room);
    enter.token = enter.token.value_or(match_.token);
    if (match_.room == RoomId::none || enter.room != match_.room || enter.token != match_.token) return;
    if (state_ == State::unclaimed) state_ = State::entering;
    used_token_ = enter.token;
}

void Seat::on_entered(RoomId room, std::uint32_t last_input) {
    if (!has_entered(room)) {
        inputs_.restart(last_input);
    } else if (const std::uint32_t lost = inputs_.rewind(last_input); lost > 0) {
        events_.push_error("inputs_lost",
                           std::to_string(lost) + " inputs never reached the room, and were not kept");
    }
    entered_ = room;
    state_ = State::inside;
}

void Seat::on_connection_closed(bool is_enter_pending) {
    if (state_ == State::inside) state_ = State::away;
    // The token of an unanswered Enter may be unspent, and the server may then offer that token again.
    if (is_enter_pending) used_token_.reset();
}

void Seat::reset() {
    state_ = State::unclaimed;
    match_ = {};
    entered_ = RoomId::none;
    used_token_.reset();
    inputs_ = {};
}

bool Seat::send(std::uint16_t type, Bytes payload, bool is_enter_pending) {
    const bool fits = payload.size() <= max_input_bytes;
    if (link_.output().size() > max_unwritten_bytes) {
        events_.push_error("backlog_full", "the server is not taking inputs; this one was not sent");
    } else if (fits && state_ == State::inside) {
        inputs_.add(type, payload, max_unwritten_bytes);
        send_waiting_inputs();
        return true;
    } else if (fits && expects_entry(is_enter_pending)) {
        if (inputs_.add(type, payload, settings_.waiting_input_bytes)) return true;
        events_.push_error("backlog_full", "too many inputs are waiting for the room; this one was not kept");
    } else if (link_.has_connection()) {
        // Let the server say what is wrong. The input has number 0, which no room applies.
        write_input(link_, {.type = type, .payload = payload});
        return true;
    } else {
        events_.push_error(fits ? "not_in_room" : "input_too_large", "the input was not sent");
    }
    return false;
}

void Seat::send_waiting_inputs() {
    while (const auto input = inputs_.send_next()) write_input(link_, *input);
    inputs_.trim_sent(settings_.sent_input_bytes);
}

void Seat::discard_inputs() {
    if (inputs_.has_waiting())
        events_.push_error("not_in_room", "inputs that waited for the room were not sent");
    inputs_ = {};
}

}  // namespace ringside::client
