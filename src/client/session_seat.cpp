#include <algorithm>

#include "client/session_state.h"
#include "world/walk.h"

namespace ringside {
namespace {

constexpr std::size_t max_unwritten_bytes = std::size_t{1024} * 1024;
/// Over a century, and still within what a time point holds.
constexpr std::uint64_t longest_room_ms = std::uint64_t{1} << 42;

}  // namespace

bool ClientSession::State::on_the_way_in() const {
    return !seat_.inside &&
           (seat_.entered != RoomId::none || is_pending<request::Enter>() || (seat_.wanted && !logged_in_));
}

bool ClientSession::State::send(std::uint16_t type, Bytes payload) {
    const bool fits = payload.size() <= max_input_bytes;
    if (output_.size() > max_unwritten_bytes) {
        report("backlog_full", "the server is not taking inputs; this one was not sent");
    } else if (fits && seat_.inside) {
        seat_.inputs.add(type, payload, max_unwritten_bytes);
        send_waiting_inputs();
        return true;
    } else if (fits && on_the_way_in()) {
        if (seat_.inputs.add(type, payload, settings_.waiting_input_bytes)) return true;
        report("backlog_full", "too many inputs are waiting for the room; this one was not kept");
    } else if (has_connection()) {
        // The server names what is wrong with it. No room applies number 0.
        write_input({.type = type, .payload = payload});
        return true;
    } else {
        report(fits ? "not_in_room" : "input_too_large", "the input was not sent");
    }
    return false;
}

void ClientSession::State::write_input(const client::InputLog::Input& input) {
    auto& table = builder().begin();
    const auto payload = table.CreateVector(input.payload.data(), input.payload.size());
    write(builder().finish(wire::CreateInput(table, input.number, input.type, payload)));
}

void ClientSession::State::send_waiting_inputs() {
    while (const auto input = seat_.inputs.send_next()) write_input(*input);
    seat_.inputs.trim_sent(settings_.sent_input_bytes);
}

void ClientSession::State::discard_inputs() {
    if (seat_.inputs.has_waiting()) report("not_in_room", "inputs that waited for the room were not sent");
    seat_.inputs = {};
}

void ClientSession::State::vacate_seat() {
    discard_inputs();
    std::erase_if(pending_, [](const Pending& pending) { return pending.automatic; });
    seat_ = {};
}

void ClientSession::State::complete(request::Enter& enter) {
    enter.room = enter.room.value_or(seat_.match.room);
    enter.token = enter.token.value_or(seat_.match.token);
    if (seat_.match.room == RoomId::none || enter.room != seat_.match.room ||
        enter.token != seat_.match.token) {
        return;
    }
    seat_.wanted = true;
    seat_.used_token = enter.token;
}

void ClientSession::State::on_matched(const wire::Matched& matched) {
    if (matched.token() == nullptr) return refuse_server();
    const event::Matched match{matched.ticket(),
                               RoomId{matched.room()},
                               {matched.server(), matched.token()->high(), matched.token()->low()}};
    const bool ended = match.ticket <= account_.last_ended_ticket;
    const bool same_seat = match.ticket == seat_.match.ticket && match.room == seat_.match.room;
    if (ended || (same_seat && (seat_.inside || match.token == seat_.used_token))) return;

    const bool known = same_seat && match.token == seat_.match.token;
    // A ticket can move to another room only before it has entered one.
    if (!same_seat && (match.ticket != seat_.match.ticket || seat_.entered != RoomId::none)) vacate_seat();
    seat_.match = match;
    if (!known) events_.emplace_back(match);
    if (seat_.wanted || !settings_.manual_enter) submit(request::Enter{}, true);
}

void ClientSession::State::on_entered(const wire::Entered& entered, std::uint32_t request) {
    const std::optional<Pending> enter = take_pending(request);
    if (!enter) return;
    if (entered.time_ms() > longest_room_ms) return refuse_server();
    const RoomId room{entered.room()};
    const bool again = room == seat_.entered;
    const bool was_inside = again && seat_.inside;
    if (was_inside && enter->automatic) return;
    events_.emplace_back(
        event::Entered{room, flatbuffers::GetString(entered.game()), entered.seat(), entered.team(),
                       Millis{entered.time_ms()}, again,
                       entered.map_width() != 0 ? std::optional{unpack_cell(entered.cell())} : std::nullopt});
    if (was_inside) return;

    seat_.entered = room;
    seat_.inside = seat_.wanted = true;
    if (!again) {
        next_message_number_ = 0;
        seat_.inputs.restart(entered.last_input());
    } else if (const std::uint32_t lost = seat_.inputs.rewind(entered.last_input()); lost > 0) {
        report("inputs_lost", std::to_string(lost) + " inputs never reached the room, and were not kept");
    }
    join_cluster(entered, again);
    send_waiting_inputs();
    transmit_held();
}

void ClientSession::State::on_room_messages(const wire::RoomMessages& messages) {
    if (messages.headers() == nullptr) return;
    const std::span headers{reinterpret_cast<const wire::MessageHeader*>(messages.headers()->Data()),
                            messages.headers()->size()};
    const Bytes data = bytes_of(messages.data());
    if (!data.empty() && reinterpret_cast<std::uintptr_t>(data.data()) % 8 != 0) return refuse_server();
    std::uint64_t end = 0;
    for (const wire::MessageHeader& header : headers) {
        end = round_up_to_8(end) + header.size();
        if (header.size() > data.size() || end > data.size()) return refuse_server();
    }
    batch_ = {headers, data, messages.first()};
}

std::optional<event::RoomMessage> ClientSession::State::next_room_message() {
    while (!batch_.headers.empty()) {
        const wire::MessageHeader& header = batch_.headers.front();
        const event::RoomMessage message{header.type(), batch_.data.first(header.size())};
        const std::uint64_t number = batch_.number++;
        batch_.headers = batch_.headers.subspan(1);
        batch_.data = batch_.data.subspan(std::min(round_up_to_8(header.size()), batch_.data.size()));
        if (number < next_message_number_) continue;
        next_message_number_ = number + 1;
        return message;
    }
    return std::nullopt;
}

}  // namespace ringside
