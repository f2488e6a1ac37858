#pragma once

#include <thread>

#include "base/time.h"

namespace ringside {

/// Processes that were just killed hold their locks and ports for a moment longer. This tries `attempt`
/// until it returns true or that moment has surely passed.
template <class Attempt>
[[nodiscard]] bool retry_briefly(Attempt attempt) {
    const TimePoint deadline = Clock::now() + 2s;
    while (!attempt()) {
        if (Clock::now() > deadline) return false;
        std::this_thread::sleep_for(10ms);
    }
    return true;
}

}  // namespace ringside
