#include "sim/world.h"

#include <algorithm>
#include <cstdio>

namespace ringside::sim {

WallTime World::wall_time() const {
    constexpr std::chrono::sys_days first_day = std::chrono::January / 1 / 2025;
    return first_day + std::chrono::floor<Millis>(now_ - start);
}

void World::at(TimePoint time, Step step) {
    planned_.push_back({std::max(time, now_), ++last_serial_, std::move(step)});
    std::ranges::push_heap(planned_, std::greater<>{});
}

void World::run_for(Duration length) {
    const TimePoint end = now_ + length;
    while (!has_failed() && !planned_.empty() && planned_.front().at <= end) {
        std::ranges::pop_heap(planned_, std::greater<>{});
        const Planned next = std::move(planned_.back());
        planned_.pop_back();
        now_ = next.at;
        next.step();
    }
    if (!has_failed()) now_ = end;
}

Duration World::draw(const Latency& latency) {
    if (!is_healed_ && dice_.one_in(latency.stall_odds)) return dice_.between(1ms, latency.longest_stall);
    return Duration{1 + dice_.bits() % latency.usual.count()};
}

void World::witness(Bytes bytes) {
    constexpr std::uint64_t odd_multiplier = 0x100000001b3;
    const std::uint64_t content = std::hash<std::string_view>{}(text_of(bytes));
    report_.trace_hash = (report_.trace_hash ^ content) * odd_multiplier + (now_ - start).count();
}

void World::note(Fault fault, const std::string& victim, const Place& place, Span span) {
    if (!incidents_.add(fault, place, span)) return;
    trace("FAULT {} {}", fault_names.at(raw(fault)), victim);
    count(std::string{"fault:"} + fault_names.at(raw(fault)));
}

void World::fail(const std::string& violation) {
    trace("VIOLATION {}", violation);
    if (!has_failed()) report_.violation = violation;
}

void World::print(const std::string& line) const {
    fmt::print("{:10.6f} {}\n", std::chrono::duration<double>(now_ - start).count(), line);
    // The next step may crash.
    std::fflush(stdout);
}

}  // namespace ringside::sim
