#include "match/matchers/team_balance.h"

#include <cstdlib>

namespace ringside {
namespace {

constexpr int max_passes = 8;

}  // namespace

std::span<const Seating> TeamBalancer::balance(std::span<Placement> placements, unsigned teams) {
    teams_.assign(teams, {});
    for (const auto& [ticket, team] : placements) {
        teams_[team].players += ticket.size;
        teams_[team].total_rating += std::int64_t{ticket.rating} * ticket.size;
    }

    bool may_improve = teams > 1;
    for (int pass = 0; may_improve && pass < max_passes; ++pass) {
        may_improve = false;
        for (std::size_t one = 1; one < placements.size(); ++one) {
            for (Placement& other : placements.first(one))
                may_improve |= swap_if_closer(placements[one], other);
        }
    }

    seatings_.clear();
    for (const auto& [ticket, team] : placements) seatings_.push_back({ticket.id, team});
    return seatings_;
}

bool TeamBalancer::swap_if_closer(Placement& one, Placement& other) {
    if (one.team == other.team || one.ticket.size != other.ticket.size) return false;
    Team& ours = teams_[one.team];
    Team& theirs = teams_[other.team];
    // The difference of the mean ratings, multiplied by both team sizes so that it is a whole number.
    const std::int64_t gap = ours.total_rating * theirs.players - theirs.total_rating * ours.players;
    const std::int64_t gain = (std::int64_t{other.ticket.rating} - one.ticket.rating) * one.ticket.size;
    if (std::abs(gap + gain * (ours.players + theirs.players)) >= std::abs(gap)) return false;
    ours.total_rating += gain;
    theirs.total_rating -= gain;
    std::swap(one.team, other.team);
    return true;
}

}  // namespace ringside
