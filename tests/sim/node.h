#pragma once

#include <map>
#include <memory>

#include "base/service.h"
#include "shm/outbox.h"
#include "sim/scenario.h"

namespace ringside::sim {

class Node;

/// A ring's memory and the delay on it. Like a segment, it outlives the services at its ends.
class Channel {
public:
    explicit Channel(std::size_t capacity) : lines_(ring_bytes(capacity) / sizeof(Line)) {}

    std::span<std::uint8_t> memory() { return {lines_.front().bytes.data(), lines_.size() * sizeof(Line)}; }

    /// When the reader may see what is published. `never` while there is nothing.
    TimePoint readable_at = never;

private:
    struct alignas(RingPositions) Line {
        std::array<std::uint8_t, alignof(RingPositions)> bytes;
    };

    std::vector<Line> lines_;
};

/// What Process is to a service in production: its rings, its clock and its loop.
///
/// A service runs only inside `turn`, and all else reaches it through `post`.
class Node final : public Runtime {
public:
    Node(World& world, const Scenario& scenario, Address self)
        : world_(world), scenario_(scenario), self_(self) {}
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node() = default;

    void attach(Node& peer, Channel& outgoing, Channel& incoming);
    /// `flush` ends each turn.
    void start(Service& service, World::Step flush);
    /// Runs `completion` at the start of the next turn, as a socket's would.
    void post(World::Step completion);

    [[nodiscard]] Address self() const override { return self_; }
    [[nodiscard]] TimePoint now() const override { return world_.now(); }
    [[nodiscard]] WallTime wall_time() const override { return world_.wall_time(); }
    std::uint64_t random() override { return world_.dice().bits(); }

    bool try_send(Address to, RecordKind kind, RecordParts parts, Duration patience) override {
        return links_.at(to).outbox.try_send(kind, parts, now() + patience);
    }
    void send(Address to, RecordKind kind, RecordParts parts, Duration patience) override {
        links_.at(to).outbox.send(kind, parts, now() + patience);
    }
    [[nodiscard]] std::size_t backlog(Address to) const override { return links_.at(to).outbox.backlog(); }

    [[nodiscard]] bool has_ever_run(Address peer) const override { return peers_[peer.slot()]; }
    [[nodiscard]] bool is_gone(Address /*peer*/) const override { return false; }

    [[nodiscard]] std::uint64_t boot() const override { return 1; }
    [[nodiscard]] unsigned logics() const override { return scenario_.config.processes.logics; }
    [[nodiscard]] TimePoint drain_deadline() const override { return never; }
    Gauges& gauges() override { return gauges_; }

    /// Nothing waits in a ring to it, or in a backlog from it.
    [[nodiscard]] bool is_quiet() const;

private:
    struct Link {
        Node& peer;
        Channel& outgoing;
        Channel& incoming;
        Outbox outbox{outgoing.memory()};
        RingReader inbox{incoming.memory()};
    };

    void wake_by(TimePoint time);
    void turn();
    void receive_all();
    void receive(Link& link);
    void publish(Link& link);

    World& world_;
    const Scenario& scenario_;
    Address self_;
    Service* service_ = nullptr;
    World::Step flush_;
    /// Rooms first, as in Fabric.
    std::map<Address, Link, std::greater<>> links_;
    std::array<bool, address_slots> peers_{};
    std::vector<World::Step> posted_;
    TimePoint wake_at_ = never;
    Gauges gauges_;
};

}  // namespace ringside::sim
