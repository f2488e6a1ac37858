#pragma once

#include <memory>
#include <vector>

#include "service/service.h"
#include "shm/host_status.h"
#include "shm/outbox.h"
#include "shm/waker.h"

namespace ringside {

/// The capacity of the ring from one role to another, or 0 where they do not talk.
std::size_t ring_capacity(Role from, Role to);

/// How much of a ring is unread, from 0 to 1.
double ring_fill(const RunDirectory& run, Address from, Address to);

/// The shared memory that `process` must still allocate for its rings before it can start.
std::size_t missing_ring_bytes(const RunDirectory& run, const HostStatus& host_status, Address process);

/// Gives a stopped host another number of logic shards, and keeps its rooms.
void reshard(const RunDirectory& run, const HostStatus& host_status, unsigned logics);

/// For a gate that has stopped and will not start again. The rooms hear that its connections are gone, as
/// they would from its successor.
void retire_gate(const RunDirectory& run, const HostStatus& host_status, Address gate);

/// One process's rings to all its peers, and the rules for sleeping and waking.
///
/// A turn of the owner's loop is: `receive`, send through `outbox`, `publish`, and then, if
/// `prepare_to_sleep` agrees, wait for `waker` or the deadline and call `note_awake`.
class Fabric {
public:
    /// Takes the process's lock and its next epoch. If its rings do not fit in shared memory, it throws a
    /// Failure before any peer has heard of the process.
    Fabric(RunDirectory run, unsigned logics, Address self);

    /// Gives `service` every record that peers have published, and returns their number. A record is released
    /// only after `service` has returned from it.
    std::size_t receive(Service& service);

    Outbox& outbox(Address to) {
        Link* link = by_slot_[to.slot()];
        return (link != nullptr ? *link : attach(to)).outbox;
    }
    [[nodiscard]] std::size_t backlog(Address to) const;

    /// Publishes every ring, and wakes each peer that would otherwise look too late. True if a backlog
    /// remains.
    bool publish();

    /// False if a record has arrived meanwhile, so that the process must not sleep.
    bool prepare_to_sleep(TimePoint until);
    void note_awake() { entry().sleeps_until.store(TimePoint{}, std::memory_order_relaxed); }

    [[nodiscard]] const Waker& waker() const { return waker_; }
    [[nodiscard]] const HostStatus& host_status() const { return host_status_; }
    [[nodiscard]] const RunDirectory& run() const { return run_; }
    [[nodiscard]] ProcessEntry& entry() const { return host_status_.entry(self_); }

private:
    struct Link {
        Address peer;
        Segment outgoing;
        Segment incoming;
        Outbox outbox;
        RingReader inbox;
        Waker waker;
        TimePoint needed_by = never;
    };

    Link& attach(Address peer);
    void attach_started_peers();

    RunDirectory run_;
    Address self_;
    Descriptor lock_;
    HostStatus host_status_;
    Waker waker_;
    std::uint32_t starts_seen_ = 0;
    /// In the order of addresses.
    std::vector<std::unique_ptr<Link>> links_;
    std::array<Link*, address_slots> by_slot_{};
    std::vector<Link*> readable_;
};

}  // namespace ringside
