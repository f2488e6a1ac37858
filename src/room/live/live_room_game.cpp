// The room as its game sees it. Misuse throws, which ends the room with refunds.

#include <stdexcept>

#include "room/live/live_room.h"
#include "shape/value.h"
#include "wire/client_error.h"

namespace ringside {

void LiveRoom::require_player(Seat seat) const {
    if (!state_.joined.contains(seat)) throw std::out_of_range{"no player has seat " + std::to_string(seat)};
}

std::uint32_t LiveRoom::random(std::uint32_t bound) {
    if (bound == 0) throw std::invalid_argument{"random needs a bound above 0"};
    // SplitMix64: the standard distributions differ between libraries, and a replay must not.
    std::uint64_t mixed = state_.random += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return static_cast<std::uint32_t>((mixed ^ mixed >> 31) % bound);
}

void LiveRoom::hash_output(std::uint64_t head, Bytes bytes) {
    // It runs for every message, and only has to notice accidents.
    const auto mix = [](std::uint64_t hash, std::uint64_t word) {
        return (std::rotl(hash, 29) ^ word) * 0x9e3779b97f4a7c15;
    };
    std::uint64_t hash = mix(state_.output_hash + (bytes.size() << 32), head);
    for (; bytes.size() >= sizeof hash; bytes = bytes.subspan(sizeof hash))
        hash = mix(hash, read_object<std::uint64_t>(bytes));
    for (const std::uint8_t byte : bytes) hash = mix(hash, byte);
    state_.output_hash = static_cast<std::uint32_t>(mix(hash, 0) >> 32);
}

SeatSet LiveRoom::team(unsigned team) const {
    SeatSet members;
    for (const Seat seat : state_.joined) {
        if (state_.seats[seat].player.team == team) members.insert(seat);
    }
    return members;
}

const Player& LiveRoom::player(Seat seat) const {
    require_player(seat);
    return state_.seats[seat].player;
}

void LiveRoom::send(const SeatSet& seats, Message message) {
    const RunningCode running{CodeOwner::engine};
    if (message.payload.size() > max_message_bytes)
        throw std::length_error{"a message may have 128 KiB at most"};
    if (message.type >= first_reserved_type) throw std::out_of_range{"that type of message is reserved"};
    show(seats, message);
}

void LiveRoom::reject(Seat seat, std::string_view why) {
    const RunningCode running{CodeOwner::engine};
    if (state_.connected.contains(seat))
        tell(seat, client_error(wire::ErrorCode::bad_input, why.substr(0, 256)));
}

void LiveRoom::settle(Seat seat, Result result) {
    const RunningCode running{CodeOwner::engine};
    require_player(seat);
    if (result.reward < 0 || result.reward > max_coins) {
        throw std::out_of_range{"a reward of " + std::to_string(result.reward) + " is out of range"};
    }
    if (result.changes.size() > max_changes_bytes)
        throw std::length_error{"a result may carry 16 KiB at most"};
    // The game may have changed the bytes since `to_bytes` made them.
    const shape::Shape* shape =
        result.changes.describe != nullptr ? &context_.shapes.own(result.changes.describe) : nullptr;
    std::string text = shape != nullptr && shape::fits(shape->root(), result.changes) ? shape->text() : "";
    end_seat(seat, {.result = std::move(result),
                    .changes_shape = std::move(text),
                    .saved_version = shapes_.own().saved_version});
}

}  // namespace ringside
