#pragma once

#include <ringside/ids.h>
#include <ringside/limits.h>
#include <ringside/mode.h>
#include <ringside/seats.h>

#include <chrono>
#include <string_view>
#include <vector>

namespace ringside {

/// A client's input or a game's message. The game chooses the encoding, and types below
/// `first_reserved_type`.
struct Message {
    std::uint16_t type = 0;
    /// Starts at a multiple of 8 when it is received.
    Bytes payload;
};

/// A copy of the player's data, taken when the seat was given.
struct Player {
    PlayerId id = PlayerId::none;
    std::int32_t rating = 0;
    std::uint8_t team = 0;
    /// The game plays this seat itself. It has paid nothing, and its Result is discarded.
    bool is_bot = false;
};

/// What a match changes for one player.
struct Result {
    /// From 0 to `max_coins`.
    Coins reward = 0;
    std::int32_t rating_change = 0;
};

enum class LeaveReason : std::uint8_t {
    left,
    /// The player dropped and did not return within `reconnect_s`.
    timed_out,
    /// The mode's `duration_s` passed, for the room or in survival for this player, or the game called
    /// `finish`.
    finished,
    /// A bot gives its seat to a latecomer.
    replaced,
};

/// What a game can see and do. It is the game's only source of time and randomness.
class Room {
public:
    [[nodiscard]] virtual RoomId id() const = 0;
    [[nodiscard]] virtual const Mode& mode() const = 0;
    /// Its players chose each other, so a game may want to pay or rate them differently.
    [[nodiscard]] virtual bool is_private() const = 0;

    /// Time since the room opened. It advances by `tick_length` before each `on_tick`.
    [[nodiscard]] virtual std::chrono::milliseconds now() const = 0;
    /// Uniform from 0 to `bound - 1`.
    virtual std::uint32_t random(std::uint32_t bound) = 0;

    /// Those who have joined and are not yet settled, connected or not, and bots.
    [[nodiscard]] virtual SeatSet players() const = 0;
    [[nodiscard]] virtual SeatSet bots() const = 0;
    [[nodiscard]] virtual const Player& player(Seat seat) const = 0;

    /// Reaches those of `seats` who are connected, once and in order.
    virtual void send(const SeatSet& seats, Message message) = 0;
    void send(Seat seat, Message message) { send(SeatSet{seat}, message); }
    void send_all(Message message) { send(players(), message); }
    /// Answers the input being handled with the error `bad_input`.
    virtual void reject(Seat seat, std::string_view why) = 0;

    /// Ends one player's match now. `on_leave` is not called for that player.
    virtual void settle(Seat seat, Result result) = 0;
    /// Ends the match when the current hook returns.
    virtual void finish() = 0;

protected:
    ~Room() = default;
};

/// One match. Its state must follow from these calls alone: no clock, file, thread or global.
///
/// An exception from any hook ends this room, and its players are refunded.
class Game {
public:
    virtual ~Game() = default;

    virtual void on_start(Room& /*room*/) {}
    /// The player entered for the first time, or a bot took the seat.
    virtual void on_join(Room& /*room*/, Seat /*seat*/) {}
    /// Send all that a client needs to draw the match. Follows a join, a return, and a gap in its messages.
    virtual void on_snapshot(Room& /*room*/, Seat /*seat*/) {}
    virtual void on_input(Room& /*room*/, Seat /*seat*/, Message /*input*/) {}
    virtual void on_tick(Room& /*room*/) {}
    /// The connection was lost. The seat is held for `reconnect_s`.
    virtual void on_drop(Room& /*room*/, Seat /*seat*/) {}
    virtual void on_return(Room& /*room*/, Seat /*seat*/) {}
    /// The match is ending. Those whom this does not settle go through `on_leave`.
    virtual void on_finish(Room& /*room*/) {}
    virtual Result on_leave(Room& /*room*/, Seat /*seat*/, LeaveReason /*reason*/) { return {}; }

    /// Appends the whole state to `out`.
    virtual void save(std::vector<std::uint8_t>& out) const = 0;
    /// Restores what `save` wrote, on a new object and in place of `on_start`.
    virtual void load(Bytes saved) = 0;
};

}  // namespace ringside
