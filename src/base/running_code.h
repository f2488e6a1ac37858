#pragma once

#include <atomic>
#include <cstdint>

namespace ringside {

enum class CodeOwner : std::uint8_t { engine, game };

/// Notes whose code the thread is running, for as long as it lives. The engine makes a RunningCode around
/// each hook, and around its own work when a game calls it. Only the game's part counts against the game.
class RunningCode {
public:
    explicit RunningCode(CodeOwner owner) : outer_(kept_note->load(std::memory_order_relaxed)) { set(owner); }
    RunningCode(const RunningCode&) = delete;
    RunningCode& operator=(const RunningCode&) = delete;
    ~RunningCode() { set(outer_); }

    /// Chooses where the note is kept, such as in memory that outlives the process. Null: nobody reads it.
    static void keep_note_in(std::atomic<CodeOwner>* note) {
        kept_note = note != nullptr ? note : &unread_note;
    }

private:
    static void set(CodeOwner owner) {
        // A signal handler reads the note, so the compiler must not move work across it.
        std::atomic_signal_fence(std::memory_order_seq_cst);
        kept_note->store(owner, std::memory_order_relaxed);
        std::atomic_signal_fence(std::memory_order_seq_cst);
    }

    static inline std::atomic<CodeOwner> unread_note;
    static inline std::atomic<CodeOwner>* kept_note = &unread_note;
    CodeOwner outer_;
};

}  // namespace ringside
