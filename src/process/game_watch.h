#pragma once

#include <thread>

#include "base/time.h"

namespace ringside {

/// Blames the game under a GameGuard when it crashes, exits, loops or blocks. With no guard, a fault ends the
/// process as usual. A process makes one GameWatch, on the thread that runs its games.
class GameWatch {
public:
    /// `cpu_budget` is for the game's own code in one event. An event that hangs is found well before
    /// `watchdog`, since the kill that follows then would blame nobody.
    GameWatch(Duration cpu_budget, Duration watchdog);

private:
    std::jthread thread_;
};

}  // namespace ringside
