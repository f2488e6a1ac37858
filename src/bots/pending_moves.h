#pragma once

#include <ringside/world_view.h>

#include <optional>
#include <vector>

#include "bots/recent_delay.h"

namespace ringside::play {

/// The moves that one bot has sent, and whose effect it has not seen yet.
///
/// A room answers a move by showing the player walking to its target. It handles moves in order, so the
/// answer to one move shows that the earlier ones will get no answer. Those were lost, with two exceptions.
/// The room may hold a move back, and replace it with the next. And some answers, such as a refusal, do not
/// say which move they belong to. In both cases the move is "excused": it never counts as lost.
class PendingMoves {
public:
    /// Bots share `delay`, so each knows when rooms are so busy that they keep moves waiting.
    explicit PendingMoves(RecentDelay& delay) : delay_(delay) {}

    void add(Cell target, TimePoint due);
    /// Takes a change of the bot's own movement. Returns how many moves it shows to be lost.
    std::size_t answer(const SeenPlayer& self, Millis room_time, TimePoint now);
    /// Call it when an answer may belong to any pending move, or answers were lost with a connection.
    void excuse_all() { excused_ = moves_.size(); }

    /// How many moves that were due before `time` still have no answer.
    [[nodiscard]] std::size_t owed_before(TimePoint time) const;

private:
    struct Move {
        Cell target;
        TimePoint due;
    };

    /// Forgets the oldest move to `target`, and all before it. Returns how many of those were lost.
    std::size_t answer_move_to(Cell target, Millis room_time, TimePoint now);

    RecentDelay& delay_;
    /// Oldest first.
    std::vector<Move> moves_;
    /// How many of the oldest moves are excused. They stay listed, so that a late answer still finds them.
    std::size_t excused_ = 0;
    /// The bot's movement as the room last described it.
    std::optional<SeenPlayer> latest_;
    /// Until this time on its clock, the room may hold the bot's next move back.
    Millis held_until_ = Millis::min();
};

}  // namespace ringside::play
