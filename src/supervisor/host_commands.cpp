#include "supervisor/host_commands.h"

#include <fmt/core.h>

#include <thread>

#include "base/error.h"
#include "config/config_file.h"
#include "shm/fabric.h"

namespace ringside::admin {
namespace {

/// The time allowed for storing the refunds that are made at a drain's deadline.
constexpr Duration settling_time = 10s;
constexpr Duration poll_interval = 20ms;
/// A new room process must leave this much shared memory free, so that running matches can still be saved.
constexpr std::size_t space_for_matches = std::size_t{4} << 20;

/// Work moves between processes while their gauges are read. So the condition counts only once it has held
/// for longer than any process sleeps.
bool holds_steadily(const std::function<bool()>& condition, TimePoint deadline) {
    for (TimePoint since = Clock::now(); Clock::now() < deadline;
         std::this_thread::sleep_for(poll_interval)) {
        if (!condition()) since = Clock::now();
        if (Clock::now() - since > 600ms) return true;
    }
    return false;
}

using ProcessList = std::function<std::vector<Address>()>;

/// Waits for as long as matches run, up to the drain's deadline, and then for their results to be stored.
/// Says what is left, if that takes too long.
std::optional<std::string> await_stored(const RunningHost& host, const ProcessList& processes,
                                        const std::atomic<TimePoint>& drain_deadline) {
    const auto is_playing = [&] {
        const TimePoint deadline = drain_deadline;
        if (deadline == never || deadline == TimePoint{}) throw Failure{"the drain has been cancelled"};
        return Clock::now() < deadline && sum_of(Gauge::rooms, processes(), host.host_status) != 0;
    };
    const auto left = [&] { return unfinished_work(processes(), host.host_status); };
    // A restarting process hides its matches for a moment, so they may show again after the first wait.
    do {
        while (is_playing()) std::this_thread::sleep_for(poll_interval);
        if (holds_steadily([&] { return !left(); }, Clock::now() + settling_time)) return std::nullopt;
    } while (is_playing());
    return left().value_or("work");
}

Json finish_drain(const RunningHost& host, bool waits) {
    wake_all(host.run, host.host_status);
    const ProcessList processes = [&] { return live_processes(host.run, host.host_status); };
    if (const auto left =
            waits ? await_stored(host, processes, host.host_status.drain_deadline()) : std::nullopt)
        throw Failure{"the host still has " + *left};
    return {{"draining", true}, {"left", unfinished_work(processes(), host.host_status).value_or("nothing")}};
}

bool is_running(const RunningHost& host, Address process) {
    return host.run.is_locked(process) && host.host_status.entry(process).is_ready();
}

Address running_room(const RunningHost& host, unsigned index) {
    if (!host.run.is_locked(Address::room(index)))
        throw Failure{fmt::format("there is no room process {}. See `ringside status`", index)};
    return Address::room(index);
}

}  // namespace

std::string describe_grace(Millis grace) {
    return grace == no_time_limit ? "until they end" : fmt::format("for up to {} s", grace / 1s);
}

Json drain_host(const std::string& directory, Millis grace, bool waits) {
    const RunningHost host{directory};
    host.host_status.drain_deadline() = Clock::now() + grace;
    note_change(host.run, "drained the host; its matches go on " + describe_grace(grace));
    return finish_drain(host, waits);
}

Json drain_host_for_stop(const std::string& directory, bool waits, const Catalog& catalog) {
    const RunningHost host{directory};
    const Millis grace = read_config(published_config(host.run), catalog).timeouts.shutdown;
    drain_by(host.host_status, Clock::now() + grace);
    note_change(host.run, "is stopping the host; its matches go on " + describe_grace(grace));
    return finish_drain(host, waits);
}

Json reopen_host(const std::string& directory) {
    const RunningHost host{directory};
    host.host_status.drain_deadline() = never;
    wake_all(host.run, host.host_status);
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
    ProcessEntry& entry = host.host_status.entry(process);
    const bool is_new = !host.run.is_locked(process);
    if (is_new) {
        host.run.require_space(missing_ring_bytes(host.run, host.host_status, process) + space_for_matches,
                               process.name());
    }
    entry.drain_deadline = TimePoint{};
    note_change(host.run, "added " + process.name());
    if (!is_supervised(directory) && is_new)
        return {{"next", fmt::format("systemctl enable --now ringside-room@{}", *index)}};
    entry.wish = ProcessEntry::Wish::added;
    wake_supervisor(directory);
    if (!holds_steadily([&] { return is_running(host, process); }, Clock::now() + 1min)) {
        // Otherwise `up` would try to start it for ever.
        if (is_new && !has_journals(host.run, process)) entry.wish = ProcessEntry::Wish::removed;
        throw Failure{process.name() + " did not start. See the host's log"};
    }
    return {{"added", *index}};
}

Json drain_room_process(const std::string& directory, unsigned index, Millis grace) {
    const RunningHost host{directory};
    const Address process = running_room(host, index);
    host.host_status.entry(process).drain_deadline = Clock::now() + grace;
    wake_all(host.run, host.host_status);
    note_change(host.run,
                fmt::format("drained {}; its matches go on {}", process.name(), describe_grace(grace)));
    return {{"draining", index}, {"rooms", host.host_status.entry(process).gauges.get(Gauge::rooms)}};
}

void await_empty(const RunningHost& host, Address process) {
    if (await_stored(
            host, [process] { return std::vector{process}; }, host.host_status.entry(process).drain_deadline))
        throw Failure{process.name() + " still holds results that are not stored. Is Redis up?"};
}

Json remove_room_process(const std::string& directory, unsigned index, Millis grace) {
    const RunningHost host{directory};
    const Address process = running_room(host, index);
    const auto takes_rooms = [&](Address other) {
        return other.role == Role::room && other != process &&
               host.host_status.entry(other).drain_deadline.load() == TimePoint{};
    };
    if (std::ranges::none_of(host.live, takes_rooms))
        throw Failure{"no other room process takes players. Add one first"};
    drain_room_process(directory, index, grace);
    await_empty(host, process);
    note_change(host.run, "removed " + process.name());
    if (!is_supervised(directory))
        return {{"next", fmt::format("systemctl disable --now ringside-room@{}", index)}};
    host.host_status.entry(process).wish = ProcessEntry::Wish::removed;
    wake_supervisor(directory);
    if (!holds_steadily([&] { return !host.run.is_locked(process); }, Clock::now() + 5s))
        throw Failure{process.name() + " is empty, but `up` did not start it. Send it SIGTERM"};
    return {{"removed", index}};
}

}  // namespace ringside::admin
