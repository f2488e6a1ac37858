#pragma once

#include <fmt/core.h>

#include <functional>
#include <random>
#include <vector>

#include "base/bytes.h"
#include "base/time.h"
#include "sim/incidents.h"
#include "sim/report.h"

namespace ringside::sim {

/// The only source of chance. It avoids the standard distributions, which differ between libraries.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t bits() { return engine_(); }
    /// Both ends are included.
    unsigned between(unsigned low, unsigned high) {
        return low + static_cast<unsigned>(bits() % (high - low + 1));
    }
    Millis between(Millis low, Millis high) { return low + Millis{bits() % ((high - low).count() + 1)}; }
    /// Never, for 0.
    bool one_in(unsigned odds) { return odds != 0 && bits() % odds == 0; }

    template <class List>
    const auto& pick(const List& list) {
        return *std::next(list.begin(), static_cast<std::ptrdiff_t>(bits() % list.size()));
    }
    template <class Value>
    Value pick(std::initializer_list<Value> list) {
        return list.begin()[bits() % list.size()];
    }

private:
    std::mt19937_64 engine_;
};

/// How slow one kind of link is.
struct Latency {
    Duration usual = 1ms;
    /// One in this many transfers stalls. 0: none.
    unsigned stall_odds = 0;
    Millis longest_stall{};
};

/// The virtual clock, the steps that wait on it, and the record of what they did.
class World {
public:
    using Step = std::function<void()>;

    World(std::uint64_t seed, bool prints_trace) : dice_(seed), prints_trace_(prints_trace) {}

    Dice& dice() { return dice_; }
    [[nodiscard]] TimePoint now() const { return now_; }
    [[nodiscard]] WallTime wall_time() const;

    /// Steps for the same time run in the order given.
    void at(TimePoint time, Step step);
    void after(Duration delay, Step step) { at(now_ + delay, std::move(step)); }
    /// Stops early at a violation.
    void run_for(Duration length);

    Duration draw(const Latency& latency);
    /// No stall or fault begins after this, and players start nothing new.
    void heal() { is_healed_ = true; }
    [[nodiscard]] bool is_healed() const { return is_healed_; }

    /// Adds the bytes and the time to the hash of the trace.
    void witness(Bytes bytes);
    [[nodiscard]] bool prints_trace() const { return prints_trace_; }
    template <class... Args>
    void trace(fmt::format_string<Args...> format, Args&&... arguments) const {
        if (prints_trace_) print(fmt::format(format, std::forward<Args>(arguments)...));
    }

    /// `victim` is for the trace.
    void note(Fault fault, const std::string& victim, const Place& place, Span span);
    void note(Fault fault, const std::string& victim, const Place& place, Duration length = {}) {
        note(fault, victim, place, {now_, now_ + length});
    }
    [[nodiscard]] const Incidents& incidents() const { return incidents_; }

    void count(const std::string& what) { ++report_.tally[what]; }
    /// Only the first is kept, and it ends the run.
    void fail(const std::string& violation);
    [[nodiscard]] bool has_failed() const { return !report_.violation.empty(); }
    [[nodiscard]] const Report& report() const { return report_; }

private:
    struct Planned {
        TimePoint at;
        std::uint64_t serial;
        Step step;

        bool operator>(const Planned& other) const {
            return at != other.at ? at > other.at : serial > other.serial;
        }
    };

    void print(const std::string& line) const;

    static constexpr TimePoint start{1h};

    Dice dice_;
    bool prints_trace_;
    TimePoint now_ = start;
    /// A heap, soonest first.
    std::vector<Planned> planned_;
    std::uint64_t last_serial_ = 0;
    bool is_healed_ = false;
    Incidents incidents_;
    Report report_;
};

}  // namespace ringside::sim
