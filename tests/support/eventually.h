#pragma once

#include <thread>

#include "base/time.h"

namespace ringside::test {

/// How long a test waits for something that should happen at once, even under sanitizers on a busy machine.
inline constexpr Duration patience = 30s;

/// Polls until `holds()`. False if the deadline passed first.
template <class Condition>
[[nodiscard]] bool eventually(Condition holds, Duration within = patience) {
    const TimePoint deadline = Clock::now() + within;
    while (!holds()) {
        if (Clock::now() > deadline) return false;
        std::this_thread::sleep_for(10ms);
    }
    return true;
}

}  // namespace ringside::test
