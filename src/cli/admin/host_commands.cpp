#include "cli/admin/host_commands.h"

#include <fmt/core.h>

#include <thread>

#include "base/error.h"

namespace ringside::admin {
namespace {

/// For the refunds that are made at a deadline.
constexpr Duration settling_time = 10s;
constexpr Duration glance = 20ms;

/// Work moves between processes while their gauges are read, so it must hold for longer than their longest
/// sleep.
bool holds_steadily(const std::function<bool()>& condition, TimePoint deadline) {
    for (TimePoint since = Clock::now(); Clock::now() < deadline; std::this_thread::sleep_for(glance)) {
        if (!condition()) since = Clock::now();
        if (Clock::now() - since > 600ms) return true;
    }
    return false;
}

bool is_running(const RunningHost& host, Address process) {
    return host.run.is_locked(process) && host.board.entry(process).is_ready();
}

Address running_room(const RunningHost& host, unsigned index) {
    if (!host.run.is_locked(Address::room(index)))
        throw Failure{fmt::format("there is no room process {}. See `ringside status`", index)};
    return Address::room(index);
}

}  // namespace

Json drain_host(const std::string& directory, Millis grace, bool waits) {
    const RunningHost host{directory};
    const TimePoint deadline = host.board.drain_deadline() = Clock::now() + grace;
    wake_all(host.run, host.board);
    note_change(host.run, fmt::format("drained the host, with {} s for its matches", grace / 1s));
    if (waits &&
        !holds_steadily([&] { return !unfinished_work(host.run, host.board); }, deadline + settling_time)) {
        throw Failure{"the host still has " + unfinished_work(host.run, host.board).value_or("work")};
    }
    return {{"draining", true}, {"left", unfinished_work(host.run, host.board).value_or("nothing")}};
}

Json reopen_host(const std::string& directory) {
    const RunningHost host{directory};
    host.board.drain_deadline() = never;
    wake_all(host.run, host.board);
    note_change(host.run, "ended the host's drain");
    return {{"draining", false}};
}

Json add_room_process(const std::string& directory, std::optional<unsigned> index) {
    const RunningHost host{directory};
    for (unsigned next = 0; !index && next < max_room_servers; ++next) {
        if (!host.run.is_locked(Address::room(next))) index = next;
    }
    if (!index) throw Failure{"a host has 64 room processes at most"};
    const Address process = Address::room(*index);
    ProcessEntry& entry = host.board.entry(process);
    entry.drain_deadline = TimePoint{};
    note_change(host.run, "added " + process.name());
    if (!is_supervised(directory) && !host.run.is_locked(process))
        return {{"next", fmt::format("systemctl enable --now ringside-room@{}", *index)}};
    entry.wish = ProcessEntry::Wish::added;
    if (!holds_steadily([&] { return is_running(host, process); }, Clock::now() + 1min))
        throw Failure{process.name() + " did not start. See the host's log"};
    return {{"added", *index}};
}

Json drain_room_process(const std::string& directory, unsigned index, Millis grace) {
    const RunningHost host{directory};
    const Address process = running_room(host, index);
    host.board.entry(process).drain_deadline = Clock::now() + grace;
    wake_all(host.run, host.board);
    note_change(host.run, fmt::format("drained {}, with {} s for its matches", process.name(), grace / 1s));
    return {{"draining", index}, {"rooms", host.board.entry(process).gauges.get(Gauge::rooms)}};
}

void await_empty(const RunningHost& host, Address process, TimePoint deadline) {
    const Gauges& gauges = host.board.entry(process).gauges;
    if (!holds_steadily(
            [&] { return gauges.get(Gauge::rooms) + gauges.get(Gauge::unconfirmed_results) == 0; },
            deadline + settling_time)) {
        throw Failure{process.name() + " still holds results that are not stored. Is Redis up?"};
    }
}

Json remove_room_process(const std::string& directory, unsigned index, Millis grace) {
    const RunningHost host{directory};
    const Address process = running_room(host, index);
    const auto takes_rooms = [&](Address other) {
        return other.role == Role::room && other != process &&
               host.board.entry(other).drain_deadline.load() == TimePoint{};
    };
    if (std::ranges::none_of(host.live, takes_rooms))
        throw Failure{"no other room process takes players. Add one first"};
    drain_room_process(directory, index, grace);
    await_empty(host, process, Clock::now() + grace);
    note_change(host.run, "removed " + process.name());
    if (!is_supervised(directory))
        return {{"next", fmt::format("systemctl disable --now ringside-room@{}", index)}};
    host.board.entry(process).wish = ProcessEntry::Wish::removed;
    if (!holds_steadily([&] { return !host.run.is_locked(process); }, Clock::now() + 5s))
        throw Failure{process.name() + " is empty, but `up` did not start it. Send it SIGTERM"};
    return {{"removed", index}};
}

}  // namespace ringside::admin
