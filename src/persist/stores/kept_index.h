#pragma once

#include <ringside/ids.h>

#include "persist/redis/link.h"

namespace ringside {

/// The players who have changes from a match that could not be applied, so that a new build finds them while
/// they are offline. Their records are the truth: an entry may be stale, and a lost one only delays its
/// changes until the player is back.
class KeptIndex {
public:
    using Found = std::function<void(PlayerId player, const std::string& game)>;

    KeptIndex(RedisLink& link, std::uint64_t build) : link_(link), mark_(std::to_string(build)) {}

    /// Notes that this build has tried to apply the player's changes.
    void add(PlayerId player, const std::string& game);
    void remove(PlayerId player, const std::string& game);
    /// Reports each entry that another build has left, and then calls `done` with whether it got to the end.
    void find_untried(Found found, std::function<void(bool)> done, const std::string& cursor = "0");

private:
    RedisLink& link_;
    std::string mark_;
};

}  // namespace ringside
