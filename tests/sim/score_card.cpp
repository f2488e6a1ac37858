#include "sim/score_card.h"

#include <bit>
#include <utility>

namespace ringside::sim {

std::string_view ScoreCard::check_message(std::uint16_t type, const Bulletin& bulletin) {
    if (bulletin.serial <= last_.serial) return "a message of the game came twice, or out of order";
    if (std::exchange(awaits_snapshot_, false)) {
        if (type != Bulletin::snapshot) return "no snapshot followed an entry or a gap";
    } else if (bulletin.serial != last_.serial + 1) {
        return "a message of the game is missing, and no gap was told";
    }
    const std::string_view wrong = check_score(bulletin.score);
    last_ = bulletin;
    return wrong;
}

std::string_view ScoreCard::check_score(const Score& score) const {
    if ((last_.score.applied & ~score.applied) != 0) return "the room forgot an input that it had confirmed";
    const auto reached = static_cast<std::size_t>(std::bit_width(score.applied));
    if (reached > sent_.size()) return "the room applied an input that was never sent";
    Coins points = 0;
    for (std::size_t index = 0; index < reached; ++index) {
        const bool is_applied = (score.applied >> index & 1) != 0;
        if (!is_applied && index >= abandoned_) return "the room skipped an input";
        points += is_applied ? sent_[index] : 0;
    }
    return points == score.points ? "" : "the room applied an input twice";
}

}  // namespace ringside::sim
