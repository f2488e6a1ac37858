#pragma once

#include <ringside/ids.h>

#include <atomic>

#include "base/time.h"

namespace ringside {

/// From here on, a fault signal or `cpu_budget` spent on one event blames the Suspect, and ends the process
/// with `blamed_exit_status`. With no Suspect, a fault ends it as usual.
void watch_games(Duration cpu_budget);

/// Names the event that a game is running, for as long as it lives.
class Suspect {
public:
    /// `verdict` is where the blame goes: it gets `event + 1`.
    Suspect(std::atomic<std::uint32_t>& verdict, std::size_t event, RoomId room, Millis room_time)
        : verdict_(verdict), event_(static_cast<std::uint32_t>(event)), room_(room), room_time_(room_time) {
        turns.store(turns.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        current.store(this, std::memory_order_release);
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    Suspect(const Suspect&) = delete;
    Suspect& operator=(const Suspect&) = delete;
    ~Suspect() { current.store(nullptr, std::memory_order_release); }

    [[noreturn]] void convict(const char* offence) const;

    static inline std::atomic<const Suspect*> current;
    /// Rises with each Suspect.
    static inline std::atomic<std::uint64_t> turns;

private:
    std::atomic<std::uint32_t>& verdict_;
    std::uint32_t event_;
    RoomId room_;
    Millis room_time_;
};

}  // namespace ringside
