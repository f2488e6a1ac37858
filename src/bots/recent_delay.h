#pragma once

#include <algorithm>
#include <utility>

#include "base/time.h"

namespace ringside::play {

/// The longest of the delays that were recorded in the last few seconds.
class RecentDelay {
public:
    void record(Duration delay, TimePoint now) {
        if (now >= window_ends_) {
            window_ends_ = now + window;
            previous_ = std::exchange(current_, Duration::zero());
        }
        current_ = std::max(current_, delay);
    }

    [[nodiscard]] Duration longest() const { return std::max(previous_, current_); }

private:
    static constexpr Duration window = 1s;

    TimePoint window_ends_;
    Duration current_{};
    Duration previous_{};
};

}  // namespace ringside::play
