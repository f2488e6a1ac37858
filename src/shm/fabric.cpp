#include "shm/fabric.h"

#include <algorithm>

#include "base/log.h"

namespace ringside {
namespace {

std::filesystem::path ring_path(const RunDirectory& run, Address from, Address to) {
    return run.path() / (from.name() + ".to." + to.name());
}

Segment open_ring(const RunDirectory& run, Address from, Address to) {
    return Segment::open_or_create(ring_path(run, from, to), ring_bytes(ring_capacity(from.role, to.role)));
}

struct RingEnds {
    Address from;
    Address to;
};

/// The rings, in both directions, between `process` and each peer that has ever started.
std::vector<RingEnds> rings_of(const HostStatus& host_status, Address process) {
    std::vector<RingEnds> rings;
    for (const Address peer : all_addresses) {
        if (ring_capacity(process.role, peer.role) == 0 || host_status.entry(peer).epoch == 0) continue;
        rings.push_back({process, peer});
        rings.push_back({peer, process});
    }
    return rings;
}

/// The ring's reader must not be running.
void discard_unread(const RunDirectory& run, RingEnds ends) {
    const Segment ring = open_ring(run, ends.from, ends.to);
    auto& positions = ring.as<RingPositions>();
    positions.released = positions.published.load();
}

}  // namespace

std::size_t ring_capacity(Role from, Role to) {
    constexpr std::size_t kib = 1024;
    const auto between = [&](Role one, Role other) {
        return (from == one && to == other) || (from == other && to == one);
    };
    if (from == to || from == Role::redis || to == Role::redis || between(Role::gate, Role::match)) return 0;
    if ((from == Role::admin || to == Role::admin) && !between(Role::admin, Role::match)) return 0;
    if (from == Role::room && to == Role::gate) return 1024 * kib;
    return between(Role::gate, Role::room) ? 512 * kib : 256 * kib;
}

double ring_fill(const RunDirectory& run, Address from, Address to) {
    const std::size_t capacity = ring_capacity(from.role, to.role);
    if (capacity == 0 || !std::filesystem::exists(ring_path(run, from, to))) return 0;
    const Segment ring = Segment::open(ring_path(run, from, to), Segment::Access::read_only);
    const std::uint64_t released = ring.as<RingPositions>().released;
    return std::min(
        static_cast<double>(ring.as<RingPositions>().published - released) / static_cast<double>(capacity),
        1.0);
}

std::size_t missing_ring_bytes(const RunDirectory& run, const HostStatus& host_status, Address process) {
    std::size_t bytes = 0;
    for (const auto& [from, to] : rings_of(host_status, process)) {
        if (std::filesystem::exists(ring_path(run, from, to))) continue;
        bytes += Segment::footprint(ring_bytes(ring_capacity(from.role, to.role)));
    }
    return bytes;
}

void reshard(const RunDirectory& run, const HostStatus& host_status, unsigned logics) {
    for (unsigned index = 0; index < max_logics; ++index) {
        const Address logic = Address::logic(index);
        if (host_status.entry(logic).epoch == 0) continue;
        // A record that reached a player's former shard would give the player two owners. Nothing is lost
        // with them: rooms repeat their results, and logic reads its tickets from Redis.
        for (const RingEnds ring : rings_of(host_status, logic)) {
            if (ring.to == logic || ring.to.role == Role::match) discard_unread(run, ring);
        }
        if (index < logics) continue;
        host_status.entry(logic).epoch = 0;
        for (const auto& [from, to] : rings_of(host_status, logic))
            std::filesystem::remove(ring_path(run, from, to));
    }
    host_status.set_logics(logics);
}

void retire_gate(const RunDirectory& run, const HostStatus& host_status, Address gate) {
    const Descriptor lock = run.lock(gate);
    for (const RingEnds ends : rings_of(host_status, gate)) {
        if (ends.to == gate) {
            discard_unread(run, ends);
            continue;
        }
        // A new outbox opens with the `started` record.
        const Segment ring = open_ring(run, ends.from, ends.to);
        Outbox{ring.bytes()}.publish();
    }
}

Fabric::Fabric(RunDirectory run, unsigned logics, Address self)
    : run_(std::move(run)),
      self_(self),
      lock_(run_.lock(self)),
      host_status_(HostStatus::open_or_create(run_, logics)),
      waker_(run_, self) {
    {
        // Peers attach as soon as they see the new epoch, and would crash if they had to allocate a ring on
        // a full tmpfs. With the lock, the later of two processes that start together makes their rings.
        const Descriptor starting = lock_path(HostStatus::path_in(run_));
        run_.require_space(missing_ring_bytes(run_, host_status_, self), self.name());
        for (const auto& [from, to] : rings_of(host_status_, self)) open_ring(run_, from, to);
        host_status_.note_start(self, ::getpid());
    }
    attach_started_peers();
    // A predecessor may have died between publishing and waking.
    for (const auto& link : links_) link->waker.ring();
}

Fabric::Link& Fabric::attach(Address peer) {
    ensure(ring_capacity(self_.role, peer.role) != 0);
    Segment outgoing = open_ring(run_, self_, peer);
    Segment incoming = open_ring(run_, peer, self_);
    Outbox outbox{outgoing.bytes()};
    const RingReader inbox{incoming.bytes()};
    auto link = std::make_unique<Link>(
        Link{peer, std::move(outgoing), std::move(incoming), std::move(outbox), inbox, Waker{run_, peer}});
    by_slot_[peer.slot()] = link.get();
    const auto later = std::ranges::find_if(links_, [&](const auto& other) { return other->peer > peer; });
    return **links_.insert(later, std::move(link));
}

void Fabric::attach_started_peers() {
    starts_seen_ = host_status_.starts();
    for (const Address peer : all_addresses) {
        if (by_slot_[peer.slot()] == nullptr && ring_capacity(self_.role, peer.role) != 0 &&
            host_status_.entry(peer).epoch != 0) {
            attach(peer);
        }
    }
}

std::size_t Fabric::backlog(Address to) const {
    const Link* link = by_slot_[to.slot()];
    return link != nullptr ? link->outbox.backlog() : 0;
}

std::size_t Fabric::receive(Service& service) {
    if (host_status_.starts() != starts_seen_) attach_started_peers();

    // The rooms' rings are refreshed last and read first. So when a gate reads logic's "settled", it has
    // already delivered what the room sent before the result.
    readable_.clear();
    for (const auto& link : links_) {
        if (link->inbox.refresh()) readable_.push_back(link.get());
    }
    std::ranges::reverse(readable_);

    std::size_t count = 0;
    for (Link* link : readable_) {
        const std::uint64_t corruptions = link->inbox.corruptions();
        for (; const auto record = link->inbox.next(); ++count) {
            service.receive(link->peer, *record);
            link->inbox.release();
        }
        link->inbox.release();
        if (link->inbox.corruptions() != corruptions) {
            log::error("skipped corrupt records in the ring from {}", link->peer.name());
        }
    }
    return count;
}

bool Fabric::publish() {
    bool published = false;
    bool backlog_remains = false;
    for (const auto& link : links_) {
        link->needed_by = link->outbox.publish();
        published = published || link->needed_by != never;
        backlog_remains = backlog_remains || link->outbox.backlog() != 0;
    }
    if (!published) return backlog_remains;

    // Pairs with the fence in prepare_to_sleep: either the peer sees the records, or this sees it asleep.
    std::atomic_thread_fence(std::memory_order_seq_cst);
    for (const auto& link : links_) {
        if (link->needed_by == never) continue;
        std::atomic<TimePoint>& sleeps_until = host_status_.entry(link->peer).sleeps_until;
        if (sleeps_until.load(std::memory_order_relaxed) > link->needed_by &&
            sleeps_until.exchange(TimePoint{}) != TimePoint{}) {
            link->waker.ring();
        }
    }
    return backlog_remains;
}

bool Fabric::prepare_to_sleep(TimePoint until) {
    entry().sleeps_until.store(until, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    if (host_status_.starts() == starts_seen_ &&
        std::ranges::none_of(links_, [](const auto& link) { return link->inbox.refresh(); })) {
        return true;
    }
    note_awake();
    return false;
}

}  // namespace ringside
