#include "shm/host_status.h"

#include <fmt/core.h>
#include <sodium.h>

#include "base/error.h"
#include "shm/waker.h"

namespace ringside {

HostStatus HostStatus::open_or_create(const RunDirectory& run, unsigned logics) {
    HostStatus host_status{
        Segment::open_or_create(path_in(run), sizeof(Layout), [&](std::span<std::uint8_t> memory) {
            auto& layout = *new (memory.data()) Layout{};
            randombytes_buf(&layout.host_id, sizeof layout.host_id);
            layout.logics = logics;
            layout.drain_deadline = never;
        })};
    if (host_status.logics() != logics) {
        throw Failure{fmt::format(
            "this host runs {} logic shards, and this process was told {}. Use the same number, or stop the "
            "whole host to change it.",
            host_status.logics(), logics)};
    }
    return host_status;
}

HostStatus HostStatus::open(const RunDirectory& run) { return HostStatus{Segment::open(path_in(run))}; }

void HostStatus::note_start(Address process, int pid) const {
    ProcessEntry& started = entry(process);
    started.pid = pid;
    started.alive_at = Clock::now();
    started.sleeps_until = TimePoint{};
    ++started.epoch;
    ++layout().starts;
}

void wake_all(const RunDirectory& run, const HostStatus& host_status) {
    for (const Address process : all_addresses) {
        if (process.role == Role::redis || host_status.entry(process).epoch == 0) continue;
        try {
            Waker{run, process}.ring();
        } catch (const Failure&) {
            // The run directory has been deleted. Every process wakes by itself within half a second.
            return;
        }
    }
}

}  // namespace ringside
