#pragma once

#include <atomic>

#include "base/address.h"
#include "base/time.h"
#include "service/gauges.h"
#include "shm/run_directory.h"
#include "shm/segment.h"

namespace ringside {

/// What the other processes and the tools can see of one process.
struct alignas(128) ProcessEntry {
    /// Rises at every start. Zero: it has never run.
    std::atomic<std::uint32_t> epoch;
    std::atomic<std::int32_t> pid;
    /// The epoch in which it last became able to serve players.
    std::atomic<std::uint32_t> ready_epoch;
    /// The process's loop sets this at least twice a second.
    std::atomic<TimePoint> alive_at;
    /// The operator sets this to drain a room process: it takes no players, and refunds the matches that
    /// still run at this time. Zero: it is not draining.
    std::atomic<TimePoint> drain_deadline;
    /// While an upgrade drains the process, this keeps the operator's `drain_deadline`.
    std::atomic<TimePoint> deadline_before_upgrade;
    std::atomic<bool> is_drained_by_upgrade;
    /// What `up` should do with a room process.
    enum class Wish : std::uint8_t { none, added, removed, removed_once_empty };
    std::atomic<Wish> wish;
    /// Its loop has been running late for a while.
    std::atomic<bool> is_overloaded;
    Gauges gauges;
    /// When the process will next read its rings if nobody wakes it. Zero while it is awake.
    alignas(128) std::atomic<TimePoint> sleeps_until;

    [[nodiscard]] bool is_ready() const { return epoch != 0 && ready_epoch == epoch; }
    [[nodiscard]] bool shows_life(TimePoint now) const { return now - alive_at.load() < 2s; }

    void begin_upgrade_drain(TimePoint deadline) {
        end_upgrade_drain();
        deadline_before_upgrade = drain_deadline.load();
        is_drained_by_upgrade = true;
        drain_deadline = deadline;
    }
    void end_upgrade_drain() {
        if (!is_drained_by_upgrade) return;
        drain_deadline = deadline_before_upgrade.load();
        is_drained_by_upgrade = false;
    }
};

/// The segment that every process of a host shares: who runs, and how they are doing.
class HostStatus {
public:
    /// Throws a Failure when the host has another number of logic shards, since players would have two
    /// owners.
    static HostStatus open_or_create(const RunDirectory& run, unsigned logics);
    static HostStatus open(const RunDirectory& run);

    static std::filesystem::path path_in(const RunDirectory& run) { return run.path() / "board"; }

    [[nodiscard]] ProcessEntry& entry(Address process) const { return layout().entries.at(process.slot()); }

    /// Random, and new whenever the host's shared memory is.
    [[nodiscard]] HostId host_id() const { return layout().host_id; }
    [[nodiscard]] unsigned logics() const { return layout().logics; }
    /// No process may be running. See `reshard`.
    void set_logics(unsigned logics) const { layout().logics = logics; }

    /// Gives `process` its next epoch.
    void note_start(Address process, int pid) const;
    /// Rises whenever any process starts.
    [[nodiscard]] std::uint32_t starts() const { return layout().starts; }

    /// While this is not `never`, the host takes no tickets, and matches that still run by then are refunded.
    /// Processes notice a change within half a second, or at once after `wake_all`.
    [[nodiscard]] std::atomic<TimePoint>& drain_deadline() const { return layout().drain_deadline; }

    /// What to add to this machine's clock to get the cluster's time.
    [[nodiscard]] std::atomic<Millis>& clock_offset() const { return layout().clock_offset; }
    [[nodiscard]] WallTime wall_time() const {
        return wall_now() + clock_offset().load(std::memory_order_relaxed);
    }

    [[nodiscard]] ModeGaugeTable& modes() const { return layout().modes; }

private:
    struct Layout {
        HostId host_id;
        std::uint32_t logics;
        std::atomic<std::uint32_t> starts;
        std::atomic<TimePoint> drain_deadline;
        std::atomic<Millis> clock_offset;
        std::array<ProcessEntry, address_slots> entries;
        ModeGaugeTable modes;
    };
    static_assert(std::atomic<TimePoint>::is_always_lock_free);

    explicit HostStatus(Segment segment) : segment_(std::move(segment)) {}
    [[nodiscard]] Layout& layout() const { return segment_.as<Layout>(); }

    Segment segment_;
};

/// Wakes every process that has run on this host.
void wake_all(const RunDirectory& run, const HostStatus& host_status);

}  // namespace ringside
