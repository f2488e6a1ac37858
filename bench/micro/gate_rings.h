#pragma once

#include <deque>

#include "bench/harness/forked.h"
#include "service/service.h"
#include "shm/fabric.h"

namespace ringside::bench {

/// A room's rings to some gates, with no host around them: all that a FanOut needs.
class GateRings final : public Runtime {
public:
    explicit GateRings(unsigned gates) {
        for (unsigned gate = 0; gate < gates; ++gate) {
            const SharedBytes& ring = memory_.emplace_back(ring_bytes(ring_capacity(Role::room, Role::gate)));
            outboxes_.emplace_back(ring.bytes());
            readers_.emplace_back(ring.bytes());
        }
    }

    /// True if a backlog remains.
    bool publish() {
        bool backlog_remains = false;
        for (Outbox& outbox : outboxes_) {
            outbox.publish();
            backlog_remains = backlog_remains || outbox.backlog() != 0;
        }
        return backlog_remains;
    }

    /// The gate's side: hands the bytes of each published delivery record to `handle`.
    template <class Handle>
    void read(unsigned gate, Handle handle) {
        RingReader& reader = readers_[gate];
        if (!reader.refresh()) return;
        while (const auto record = reader.next()) {
            if (record->kind == RecordKind::delivery) handle(record->bytes);
        }
        reader.release();
    }

    bool try_send(Address to, RecordKind kind, RecordParts parts, Duration /*patience*/) override {
        return outboxes_[to.index].try_send(kind, parts, now());
    }
    void send(Address to, RecordKind kind, RecordParts parts, Duration /*patience*/) override {
        outboxes_[to.index].send(kind, parts, now());
    }
    [[nodiscard]] std::size_t backlog(Address to) const override { return outboxes_[to.index].backlog(); }
    [[nodiscard]] bool has_ever_run(Address peer) const override { return peer.index < outboxes_.size(); }

    [[nodiscard]] Address self() const override { return Address::room(0); }
    [[nodiscard]] TimePoint now() const override { return {}; }
    [[nodiscard]] WallTime wall_time() const override { return {}; }
    std::uint64_t random() override { return 0; }
    [[nodiscard]] bool is_gone(Address /*peer*/) const override { return false; }
    [[nodiscard]] std::uint64_t host_id() const override { return 0; }
    [[nodiscard]] unsigned logics() const override { return 1; }
    [[nodiscard]] TimePoint drain_deadline() const override { return never; }
    Gauges& gauges() override { return gauges_; }

private:
    std::vector<SharedBytes> memory_;
    std::deque<Outbox> outboxes_;
    std::vector<RingReader> readers_;
    Gauges gauges_{};
};

}  // namespace ringside::bench
