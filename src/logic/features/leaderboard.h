#pragma once

#include "logic/features/feature.h"

namespace ringside::logic {

class Leaderboard final : public Feature {
public:
    using Feature::Feature;
    using Handles = RequestTypes<wire::GetLeaderboardT>;

    void on(Request request, const wire::GetLeaderboardT& wanted) {
        player_.call<wire::LeaderboardT>(
            request,
            [this, wanted](auto done) {
                player_.shard().lobby.leaderboard(player_.id(), std::min(wanted.top, max_standings),
                                                  std::min(wanted.around, max_standings), done);
            },
            [this, request](const wire::LeaderboardT& board) { player_.answer(request, board); });
    }

private:
    static constexpr std::uint16_t max_standings = 100;
};

}  // namespace ringside::logic
