#pragma once

#include <ringside/ids.h>

#include <atomic>
#include <thread>

#include "base/running_code.h"
#include "base/time.h"

namespace ringside {

/// What a process leaves for its successor about one room. An event is named by one more than its offset in
/// the journal, so that zero means none.
struct Blame {
    /// The event in which the game failed.
    std::atomic<std::uint32_t> failed_event;
    /// The event that began last, and whose code it is running.
    std::atomic<std::uint32_t> last_event;
    std::atomic<CodeOwner> running;
    /// How many processes in a row have died in the game's code of `fatal_event` with no signal to catch.
    std::uint32_t deaths;
    std::uint32_t fatal_event;

    /// For a successor, before it runs the room. A game that kills its own process, or uses up the machine's
    /// memory, looks like a kill from outside. It shows only by dying in the same event again and again.
    void count_death();
};

/// Names the event that a room is running, for as long as it lives.
class GameGuard {
public:
    /// The `event` for saving a game, which follows all that is in the journal.
    static constexpr std::uint32_t saving = UINT32_MAX - 1;

    GameGuard(Blame& blame, std::size_t event, RoomId room, Millis room_time)
        : blame_(blame), room_(room), room_time_(room_time) {
        blame.last_event.store(static_cast<std::uint32_t>(event + 1), std::memory_order_relaxed);
        RunningCode::keep_note_in(&blame.running);
        serial.store(serial.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
        current.store(this, std::memory_order_release);
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }
    GameGuard(const GameGuard&) = delete;
    GameGuard& operator=(const GameGuard&) = delete;
    ~GameGuard() {
        current.store(nullptr, std::memory_order_release);
        RunningCode::keep_note_in(nullptr);
    }

    [[nodiscard]] bool is_in_game() const { return blame_.running == CodeOwner::game; }
    /// Ends the process with `blamed_exit_status`. Safe in a signal handler.
    [[noreturn]] void blame_game(const char* fault) const;

    static inline std::atomic<const GameGuard*> current;
    /// Rises with each guard.
    static inline std::atomic<std::uint64_t> serial;

private:
    Blame& blame_;
    RoomId room_;
    Millis room_time_;
};

/// Blames the game of the guarded event when it crashes, exits, loops or blocks. With no guard, a fault ends
/// the process as usual. A process makes one, on the thread that runs its rooms.
class GameWatch {
public:
    /// `cpu_budget` is for the game's own code in one event. An event that hangs is found well before
    /// `watchdog`, since the kill that follows then would blame nobody.
    GameWatch(Duration cpu_budget, Duration watchdog);

private:
    std::jthread thread_;
};

}  // namespace ringside
