#pragma once

#include "room/map_cache.h"
#include "service/control.h"

namespace ringside::fuzz {

/// Short matches of Big Challenge, on a map that is quick to prepare. Each kind has a mode of its name.
struct RoomScene {
    static const RoomScene& get();

    Catalog catalog;
    Config config;
    MapCache maps;
    RoomKey key{RoomId{1}, 1};
};

/// What a room may be told of a seat. The first three, in order, put the player in it.
enum class SeatStep : std::uint8_t { reserve, request, enter, drop, leave, abandon, revoke, release, stored };
inline constexpr std::size_t seat_steps = 9;

/// A control message for the scene's room. The player's connection has the player's number.
Buffer seat_message(SeatStep step, std::uint8_t player);

}  // namespace ringside::fuzz
