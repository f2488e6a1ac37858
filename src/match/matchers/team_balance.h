#pragma once

#include "match/matchers/team_packer.h"

namespace ringside {

/// Swaps tickets of equal size between teams while that brings the teams' mean ratings closer.
/// The result lasts until the next call.
class TeamBalancer {
public:
    std::span<const Seating> balance(std::span<Placement> placements, unsigned teams);

private:
    struct Team {
        std::int64_t players = 0;
        std::int64_t total_rating = 0;
    };

    bool swap_if_closer(Placement& one, Placement& other);

    std::vector<Team> teams_;
    std::vector<Seating> seatings_;
};

}  // namespace ringside
