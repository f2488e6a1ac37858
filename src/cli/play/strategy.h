#pragma once

#include <ringside/client_messages.h>
#include <ringside/game.h>

#include <memory>

#include "cli/play/scoreboard.h"

namespace ringside::play {

/// How a bot plays one seat of one game, and what it checks there.
class Strategy {
public:
    virtual ~Strategy() = default;

    /// The input that was due at `due`, valid until the next call. Calls are one period apart.
    virtual Message next_input(TimePoint due) = 0;
    virtual void on_message(Message /*message*/, TimePoint /*now*/) {}
    /// The first time, and after each lost connection.
    virtual void on_enter(TimePoint /*now*/) {}
    /// Messages may still follow, unless the connection was lost.
    virtual void on_exit(DeliveryLog::End /*end*/, TimePoint /*now*/) {}
    virtual void on_refused_input(std::string_view /*code*/) {}
    /// The effect of an input has yet to be seen. Bots wait for that before they leave.
    [[nodiscard]] virtual bool awaits_effects() const { return false; }
    /// The last call: put what is left on the scoreboard.
    virtual void finish() {}
};

/// For the game that `seat` names. Without one of its own, a game gets 16-byte inputs and no checks.
std::unique_ptr<Strategy> make_strategy(const event::Entered& seat, PlayerId player, Scoreboard& scoreboard);

std::unique_ptr<Strategy> make_relay_strategy(RoomId room, PlayerId player, Scoreboard& scoreboard);

}  // namespace ringside::play
