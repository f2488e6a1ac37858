#pragma once

#include <ringside/game.h>
#include <schema/control_generated.h>

#include "base/time.h"
#include "room/map_cache.h"
#include "world/room_world.h"

namespace ringside {

struct SeatState {
    enum class Stage : std::uint8_t {
        free,
        /// Held for the matcher, until logic has bound the escrow.
        reserved,
        /// Logic has asked for it, but not yet for all that were reserved with it.
        bound,
        /// The player has yet to enter.
        granted,
        playing,
        /// The player has no connection, and may return.
        dropped,
        bot,
    };

    Stage stage = Stage::free;
    ConnectionId connection = ConnectionId::none;
    std::uint32_t last_input = 0;
    std::uint32_t enter_request = 0;
    Claim claim;
    Player player;
    /// The Reserve that made it.
    std::uint64_t serial = 0;
    /// Somebody has entered who came by the same Reserve.
    bool others_entered = false;
    /// When the stage lapses.
    Millis deadline = Millis::max();
    /// In an endless room, when the player has lasted long enough.
    Millis survives_at = Millis::max();
    wire::Token token;
    ConnectionId token_connection = ConnectionId::none;
    Millis token_expires{};

    /// Held for a player who has not been told of it.
    [[nodiscard]] bool is_booked() const { return stage == Stage::reserved || stage == Stage::bound; }
    [[nodiscard]] bool is_human() const { return stage != Stage::free && stage != Stage::bot; }
};

/// How a seat ended. The room keeps it until logic has stored it.
struct SeatEnding {
    Claim claim;
    control::Ending ending = control::Ending::settled;
    wire::RefundReason reason = wire::RefundReason::room_aborted;
    Result result;
    /// What `result.changes` were made as, and for. See control::SeatResult.
    std::string changes_shape;
    std::uint32_t saved_version = 0;
};

/// All of a room but its game. Times are on the room's clock. Checkpoints hold it: see SavedRoom.
struct RoomState {
    RoomKey key;
    Mode mode;
    /// Empty unless it is private.
    std::string code;
    std::uint32_t game_version = 0;
    MapId map = MapId::none;
    Millis enter_timeout{};
    Millis reconnect_timeout{};
    std::uint64_t random = 0;

    Millis now{};
    /// No seat lapses before this.
    Millis next_deadline = Millis::max();
    Millis fill_at = Millis::max();
    std::uint32_t bots_made = 0;
    bool played = false;
    bool finishing = false;
    bool closed = false;
    /// The game threw.
    bool failed = false;
    std::vector<SeatState> seats;
    /// The seats that are `playing`, `dropped` or `bot`.
    SeatSet joined;
    SeatSet bots;
    /// The seats that are `playing`.
    SeatSet connected;
    WorldState world;
    std::vector<SeatEnding> endings;
    /// The number of the game's next message.
    std::uint64_t next_message = 1;
    /// Of all its messages and results so far. A run that differs from the first shows here.
    std::uint32_t output_hash = 0;
};

}  // namespace ringside
