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

}  // namespace

void Node::attach(Node& peer, Channel& outgoing, Channel& incoming) {
    links_.emplace(peer.self(), Link{peer, outgoing, incoming});
    peers_.at(peer.self().slot()) = true;
}

void Node::start(Service& service, World::Step flush) {
    service_ = &service;
    flush_ = std::move(flush);
    wake_by(now());
}

void Node::post(World::Step completion) {
    posted_.push_back(std::move(completion));
    wake_by(now());
}

bool Node::is_quiet() const {
    return posted_.empty() && std::ranges::all_of(links_, [](const auto& entry) {
               return entry.second.incoming.readable_at == never && entry.second.outbox.backlog() == 0;
           });
}

void Node::wake_by(TimePoint time) {
    if (time >= wake_at_) return;
    wake_at_ = time;
    world_.at(time, [this, time] {
        if (wake_at_ == time) turn();
    });
}

void Node::turn() {
    wake_at_ = never;
    for (const World::Step& completion : std::exchange(posted_, {})) completion();
    receive_all();
    service_->on_turn();
    if (flush_) flush_();

    TimePoint deadline = std::min(service_->next_deadline(), now() + longest_sleep);
    for (auto& [peer, link] : links_) {
        publish(link);
        deadline = std::min(deadline, link.incoming.readable_at);
        if (link.outbox.backlog() != 0) deadline = std::min(deadline, now() + backlog_retry);
    }
    service_->on_published();
    wake_by(std::max(deadline, now() + shortest_sleep));
}

void Node::receive_all() {
    TimePoint rooms_read_at = now();
    for (auto& [peer, link] : links_) {
        TimePoint& readable_at = link.incoming.readable_at;
        if (readable_at == never) continue;
        // Fabric promises a gate what a room has published before the outcome that follows from it.
        if (self_.role == Role::gate && peer.role == Role::logic)
            readable_at = std::max(readable_at, rooms_read_at);
        if (peer.role == Role::room) rooms_read_at = std::max(rooms_read_at, readable_at);
        if (readable_at <= now()) receive(link);
    }
}

void Node::receive(Link& link) {
    const Address from = link.peer.self();
    link.incoming.readable_at = never;
    link.inbox.refresh();
    while (const auto record = link.inbox.next()) {
        world_.witness(record->bytes);
        if (world_.prints_trace()) world_.trace("{} > {} {}", from.name(), self_.name(), describe(*record));
        service_->receive(from, *record);
    }
    link.inbox.release();
    if (link.inbox.corruptions() != 0) world_.fail("a corrupt record came from " + from.name());
}

void Node::publish(Link& link) {
    const TimePoint needed_by = link.outbox.publish();
    if (needed_by == never) return;
    TimePoint& readable_at = link.outgoing.readable_at;
    if (readable_at == never) readable_at = now() + world_.draw(scenario_.rings);
    // A patient record waits for a peer that will wake in time anyway.
    if (link.peer.wake_at_ > needed_by) link.peer.wake_by(readable_at);
}

}  // namespace ringside::sim
