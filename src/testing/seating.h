#pragma once

#include "room/live/live_room.h"
#include "world/walk.h"

/// Plays the parts of match, logic and gate for a room that has no host.
namespace ringside::testing {

/// Seats `player`, or brings it back, on `connection`. Empty if the room will not have it.
inline std::optional<Seat> seat_player(LiveRoom& room, const Player& player, ConnectionId connection) {
    const RoomState& state = room.state();
    const Claim claim{player.id, {}, 0};
    const wire::Token token{1, raw(connection)};
    room.on(control::ReserveT{.serial = raw(connection),
                              .room = state.key,
                              .mode = "any",
                              .seats = {{claim, player.rating, player.team}}});
    room.on(control::SeatRequestT{.claim = claim,
                                  .room = state.key,
                                  .connection = connection,
                                  .token = token,
                                  .rating = player.rating,
                                  .saved = player.saved_bytes,
                                  .name = player.name});
    const auto held = std::ranges::find(state.seats, claim, &SeatState::claim);
    if (held == state.seats.end()) return std::nullopt;
    room.on(control::EnterRoomT{
        .room = state.key.id(), .token = token, .player = player.id, .connection = connection});
    return static_cast<Seat>(held - state.seats.begin());
}

inline void give_input(LiveRoom& room, Seat seat, Message input) {
    room.on_input(seat, room.state().seats.at(seat).last_input + 1, input);
}

inline void give_move(LiveRoom& room, Seat seat, Cell target) {
    give_input(room, seat, {raw(wire::EngineInput::move), object_bytes(pack(target))});
}

}  // namespace ringside::testing
