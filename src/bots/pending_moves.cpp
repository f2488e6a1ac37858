#include "bots/pending_moves.h"

#include <ringside/limits.h>

#include <algorithm>
#include <utility>

namespace ringside::play {
namespace {

/// Further moves are not listed. If the room answers an unlisted move, the listed moves are excused.
constexpr std::size_t max_pending_moves = 1024;
/// The search for a route of up to this many cells is too cheap to delay the player's next move.
constexpr std::int64_t short_route_cells = 64;
constexpr Millis hold_after_long_route = 400ms;

/// For how long a room may hold a player's next move back, once it has started this walk.
Millis hold_after(const SeenPlayer& self, Millis room_time) {
    const std::int64_t cells = (self.arrives_at - room_time) * self.speed / 1s;
    return cells <= short_route_cells ? tick_length : hold_after_long_route;
}

}  // namespace

void PendingMoves::add(Cell target, TimePoint due) {
    if (moves_.size() == max_pending_moves) {
        moves_.erase(moves_.begin(), moves_.begin() + static_cast<std::ptrdiff_t>(excused_));
        excused_ = 0;
    }
    if (moves_.size() < max_pending_moves) moves_.push_back({target, due});
}

std::size_t PendingMoves::answer(const SeenPlayer& self, Millis room_time, TimePoint now) {
    const std::optional<SeenPlayer> before = std::exchange(latest_, self);
    const bool stands = self.from == self.stop;
    // A new speed, or the next leg of a long walk, keeps the target and answers no move.
    const bool walks_on = !stands && before && before->asked == self.asked && before->serial != self.serial;
    const bool is_pending = std::ranges::count(moves_, self.asked, &Move::target) > 0;
    std::size_t lost = 0;
    if (is_pending && !stands && !walks_on) {
        lost = answer_move_to(self.asked, room_time, now);
    } else if (is_pending || !walks_on) {
        // The player was stopped, could get no nearer to a target, or was sent elsewhere by the game.
        excuse_all();
    }
    held_until_ = std::max(held_until_, room_time + hold_after(self, room_time));
    return lost;
}

std::size_t PendingMoves::answer_move_to(Cell target, Millis room_time, TimePoint now) {
    const auto answered = std::ranges::find(moves_, target, &Move::target);
    const auto skipped = static_cast<std::size_t>(answered - moves_.begin());
    const bool is_repeated = std::ranges::count(moves_, target, &Move::target) > 1;
    if (excused_ <= skipped && !is_repeated) delay_.record(now - answered->due, now);

    // A busy room keeps moves waiting, which shows in the delay of recent answers. Up to a tick of that
    // delay is spent on the way back.
    const Duration longest_wait = 2 * (delay_.longest() - tick_length);
    const bool may_have_waited = moves_.size() > 1 && moves_[1].due - moves_[0].due <= longest_wait;
    // An excused move may have started a hold at a time that the bot never learned.
    const bool may_have_been_replaced = room_time <= held_until_ || may_have_waited || excused_ > 0;

    moves_.erase(moves_.begin(), answered + 1);
    excused_ -= std::min(excused_, skipped + 1);
    if (!may_have_been_replaced) return skipped;
    // The answer may belong to the later move to the same target.
    if (is_repeated) excuse_all();
    return 0;
}

std::size_t PendingMoves::owed_before(TimePoint time) const {
    const std::span owed = std::span{moves_}.subspan(excused_);
    return static_cast<std::size_t>(std::ranges::lower_bound(owed, time, {}, &Move::due) - owed.begin());
}

}  // namespace ringside::play
