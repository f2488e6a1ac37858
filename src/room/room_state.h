#pragma once

#include <ringside/game.h>
#include <schema/control_generated.h>

#include "base/time.h"

namespace ringside {

struct SeatState {
    enum class Stage : std::uint8_t {
        free,
        /// Held for the matcher, until logic has bound the escrow.
        reserved,
        /// Logic has asked for it, and the player has yet to enter.
        granted,
        playing,
        /// The player has no connection, and may return.
        dropped,
    };

    Stage stage = Stage::free;
    ConnectionId connection = ConnectionId::none;
    std::uint32_t last_input = 0;
    std::uint32_t enter_request = 0;
    Claim claim;
    Player player;
    /// The Reserve that made it.
    std::uint64_t serial = 0;
    /// When the stage lapses, unless it is `playing`.
    Millis deadline{};
    wire::Token token;
    ConnectionId token_holder = ConnectionId::none;
    Millis token_expires{};
};

/// How a seat ended. The room keeps it until logic has stored it.
struct SeatEnding {
    Claim claim;
    control::Ending ending = control::Ending::settled;
    wire::RefundReason reason = wire::RefundReason::room_aborted;
    Result result;
};

/// All of a room but its game. Times are on the room's clock.
struct RoomState {
    RoomKey key;
    Mode mode;
    Millis enter_timeout{};
    Millis reconnect_timeout{};
    std::uint64_t random = 0;

    Millis now{};
    /// No seat lapses before this.
    Millis next_deadline = Millis::max();
    bool finishing = false;
    bool closed = false;
    std::vector<SeatState> seats;
    /// The seats that are `playing` or `dropped`.
    SeatSet joined;
    /// The seats that are `playing`.
    SeatSet connected;
    std::vector<SeatEnding> endings;
    /// The number of the game's next message.
    std::uint64_t next_message = 1;
};

}  // namespace ringside
