#pragma once

#include <ringside/client.h>

#include <deque>
#include <mutex>
#include <thread>

#include "base/time.h"

namespace ringside::test {

/// Players who time a host from their own thread. Some send an input every 20 ms in rooms of their own, and
/// one queues, enters and leaves over and over. They play the mode `probe`.
class Probes {
public:
    /// The longest that each kind waited for one answer.
    struct Pauses {
        Duration match{};
        Duration lobby{};
    };

    explicit Probes(const std::string& endpoint);
    Probes(const Probes&) = delete;
    Probes& operator=(const Probes&) = delete;
    ~Probes() = default;

    /// Every probe has had an answer to something that it asked after `since`.
    [[nodiscard]] bool have_answers(TimePoint since) const;
    /// Since the last call.
    Pauses take_pauses();
    /// Echoes that came twice or out of order, or were skipped on an unbroken connection, and refunds.
    [[nodiscard]] unsigned faults() const;

private:
    struct Probe {
        Client client;
        bool is_in_lobby = false;
        bool is_inside = false;
        bool may_skip = false;
        std::uint32_t sent = 0;
        std::uint32_t echoed = 0;
        TimePoint asked_at = Clock::now();
        /// When what was last answered had been asked.
        TimePoint answered_from;
        /// When the oldest input with no echo was sent.
        TimePoint waiting_since = never;
    };

    void step(Probe& probe, TimePoint now);
    void hear_in_match(Probe& probe, const Event& event, TimePoint now);
    void hear_in_lobby(Probe& probe, const Event& event, TimePoint now);

    mutable std::mutex mutex_;
    std::deque<Probe> probes_;
    Pauses pauses_;
    unsigned faults_ = 0;
    std::jthread thread_;
};

}  // namespace ringside::test
