#include "sim/node.h"

#include <algorithm>
#include <utility>

#include "sim/describe.h"

namespace ringside::sim {
namespace {

constexpr Duration longest_sleep = 500ms;
constexpr Duration backlog_retry = 10ms;
// Time passes between turns, so a service whose deadline is always due cannot stop the clock.
constexpr Duration shortest_sleep = 50us;
constexpr Duration longest_reprieve = 1s;
constexpr std::size_t flood_bytes = std::size_t{32} << 20;

}  // namespace

void Node::attach(Node& peer, Channel& outgoing, Channel& incoming) {
    Link& link = links_.emplace(peer.self(), Link{peer, outgoing, incoming}).first->second;
    peers_.at(peer.self().slot()) = &peer;
    // The last process may have left records that it had read, and not released.
    if (link.inbox.refresh() && incoming.readable_at == never) incoming.readable_at = now();
}

void Node::start(Service& service, Hooks hooks) {
    service_ = &service;
    hooks_ = std::move(hooks);
    has_run_ = true;
    wake_by(now());
}

void Node::post(World::Step completion) {
    posted_.push_back(std::move(completion));
    wake_by(now());
}

bool Node::try_send(Address to, RecordKind kind, RecordParts parts, Duration max_delay) {
    has_worked_ = true;
    return links_.at(to).outbox.try_send(kind, parts, now() + max_delay);
}

void Node::send(Address to, RecordKind kind, RecordParts parts, Duration max_delay) {
    has_worked_ = true;
    links_.at(to).outbox.send(kind, parts, now() + max_delay);
}

std::size_t Node::backlog(Address to) const {
    const Link& link = links_.at(to);
    return link.outbox.backlog() + (now() < link.flooded_until ? flood_bytes : 0);
}

bool Node::is_quiet() const {
    return service_ != nullptr && !doom_ && !is_restarting_ && frozen_until_ <= now() && posted_.empty() &&
           std::ranges::all_of(links_, [this](const auto& entry) {
               return entry.second.incoming.readable_at == never && backlog(entry.first) == 0;
           });
}

void Node::wake_by(TimePoint time) {
    time = std::max(time, frozen_until_);
    if (service_ == nullptr || time >= wake_at_) return;
    wake_at_ = time;
    world_.at(time, [this, time] {
        if (wake_at_ == time) turn();
    });
}

void Node::turn() {
    wake_at_ = never;
    has_worked_ = false;
    if (!take_turn()) return crash();
    if (is_restarting_) {
        world_.note(Fault::reload, name(), place());
        return end_process();
    }

    TimePoint deadline = std::min(service_->next_deadline(), now() + longest_sleep);
    for (const auto& [peer, link] : links_) {
        deadline = std::min(deadline, link.incoming.readable_at);
        if (link.outbox.backlog() != 0) deadline = std::min(deadline, now() + backlog_retry);
    }
    wake_by(std::max(deadline, now() + shortest_sleep));
}

bool Node::take_turn() {
    for (std::size_t left = posted_.size(); left > 0; --left) {
        const World::Step completion = std::move(posted_.front());
        posted_.pop_front();
        has_worked_ = true;
        completion();
        if (dies_at(CrashPoint::after_completion)) return false;
    }
    if (!receive_all()) return false;
    service_->on_turn();
    if (is_restarting_) service_->hand_over();
    if (dies_at(CrashPoint::before_flush)) return false;
    hooks_.flush();
    if (dies_at(CrashPoint::before_publishing)) return false;
    for (auto& [peer, link] : links_) {
        if (publish(link) && dies_at(CrashPoint::between_rings)) return false;
    }
    if (dies_at(CrashPoint::after_publishing)) return false;
    service_->on_published();
    return true;
}

bool Node::receive_all() {
    TimePoint rooms_read_at = now();
    for (auto entry = links_.rbegin(); entry != links_.rend(); ++entry) {
        auto& [peer, link] = *entry;
        TimePoint& readable_at = link.incoming.readable_at;
        if (readable_at == never) continue;
        // Fabric promises a gate what a room has published before the outcome that follows from it.
        if (self_.role == Role::gate && peer.role == Role::logic)
            readable_at = std::max(readable_at, rooms_read_at);
        if (peer.role == Role::room) rooms_read_at = std::max(rooms_read_at, readable_at);
        if (readable_at <= now() && !receive(link)) return false;
    }
    return true;
}

bool Node::receive(Link& link) {
    const Address from = link.peer.self();
    link.incoming.readable_at = never;
    link.inbox.refresh();
    while (const auto record = link.inbox.next()) {
        world_.witness(record->bytes);
        if (world_.prints_trace()) world_.trace("{} > {} {}", from.name(), name(), describe(*record));
        has_worked_ = true;
        service_->receive(from, *record);
        if (dies_at(CrashPoint::before_release)) return false;
        link.inbox.release();
        if (dies_at(CrashPoint::between_records)) return false;
    }
    link.inbox.release();
    if (link.inbox.corruptions() != 0) world_.fail("a corrupt record came from " + from.name());
    return true;
}

bool Node::publish(Link& link) {
    const TimePoint needed_by = link.outbox.publish();
    // A room's ring to a gate may also fill by itself.
    const bool feeds_players = self_.role == Role::room && link.peer.self().role == Role::gate;
    if (feeds_players && link.outbox.backlog() != 0)
        world_.note(Fault::full_ring, self_.name() + " > " + link.peer.self().name(), link.peer.place(),
                    backlog_retry);
    if (needed_by == never) return false;
    TimePoint& readable_at = link.outgoing.readable_at;
    if (readable_at == never) readable_at = now() + world_.draw(scenario_.rings);
    // A record that may be delayed does not wake a peer that will wake in time anyway.
    if (link.peer.wake_at_ > needed_by) link.peer.wake_by(readable_at);
    return true;
}

void Node::crash_at(CrashPoint point) {
    if (service_ == nullptr) return;
    if (point == CrashPoint::asleep) return crash();
    doom_ = point;
    world_.after(longest_reprieve, [this, generation = generation_] {
        if (generation == generation_) crash();
    });
}

// The chance lets it pass the first record or ring of several.
bool Node::dies_at(CrashPoint point) { return doom_ == point && has_worked_ && world_.dice().one_in(2); }

void Node::crash() {
    world_.note(crash_of(self_.role), name(), place());
    end_process();
}

void Node::lose_host() {
    end_process();
    has_run_ = false;
}

void Node::restart() {
    is_restarting_ = service_ != nullptr;
    wake_by(now());
}

void Node::end_process() {
    ++generation_;
    const bool was_running = service_ != nullptr;
    service_ = nullptr;
    if (was_running) hooks_.on_crash();
    links_.clear();
    doom_.reset();
    is_restarting_ = false;
    frozen_until_ = {};
    wake_at_ = never;
}

void Node::freeze(Duration length) {
    // A longer freeze would end with the watchdog's kill.
    if (service_ == nullptr || now() < frozen_until_) return;
    world_.note(Fault::freeze, name(), place(), length);
    frozen_until_ = now() + length;
    wake_at_ = never;
    wake_by(frozen_until_);
}

void Node::fill_ring(Address to, Duration length) {
    if (!links_.contains(to)) return;
    Link& link = links_.at(to);
    world_.note(Fault::full_ring, self_.name() + " > " + link.peer.self().name(), link.peer.place(), length);
    // The reader skips padding.
    static constexpr std::array<std::uint8_t, 256> filler{};
    for (const std::size_t size : {filler.size(), std::size_t{0}}) {
        while (link.outbox.try_send(RecordKind::padding, {Bytes{filler}.first(size)}, now())) {
        }
    }
    link.outgoing.readable_at = now() + length;
    if (world_.dice().one_in(2)) link.flooded_until = now() + length;
    publish(link);
}

}  // namespace ringside::sim
