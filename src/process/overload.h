#pragma once

#include <algorithm>

#include "base/time.h"

namespace ringside {

/// Detects a loop that cannot keep up. One burst or one freeze does not count.
class OverloadMeter {
public:
    /// For each turn, which took `elapsed` and began `late` after its deadline.
    void note_turn(Duration elapsed, Duration late) {
        const Duration behind = late > tolerable_lateness ? std::min(late, elapsed) : Duration{};
        const Duration change = std::min(behind - (elapsed - behind), most_for_one_turn);
        debt_ = std::clamp<Duration>(debt_ + change, Duration{}, 2 * threshold);
    }

    [[nodiscard]] bool is_overloaded() const { return debt_ > threshold; }

private:
    static constexpr Duration tolerable_lateness = 50ms;
    static constexpr Duration most_for_one_turn = 250ms;
    static constexpr Duration threshold = 500ms;

    Duration debt_{};
};

}  // namespace ringside
