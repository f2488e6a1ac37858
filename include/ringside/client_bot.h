#pragma once

#include <ringside/message.h>
#include <ringside/world_view.h>

#include <variant>

namespace ringside {

/// What a ClientBot knows when its turn comes.
struct BotTurn {
    PlayerId player = PlayerId::none;
    Seat seat = 0;
    /// Null in a game with no world.
    const WorldView* world = nullptr;
    /// New for each turn.
    std::uint64_t random = 0;
};

/// How `ringside bots` plays a game, over a real connection. One is made for each seat.
class ClientBot {
public:
    /// Nothing, a cell to walk to, or an input, which must stay valid until the next call.
    using Action = std::variant<std::monostate, Cell, Message>;

    virtual ~ClientBot() = default;

    virtual void on_message(Message /*message*/) {}
    /// Called `--rate` times a second.
    virtual Action play(const BotTurn& turn) = 0;
    /// How many of the inputs that `play` returned have not shown their effect in a message yet. Those that
    /// never do are reported as `lost`. Do not count cells, since `bots` checks walks by itself.
    [[nodiscard]] virtual std::size_t unanswered_inputs() const { return 0; }
};

}  // namespace ringside
