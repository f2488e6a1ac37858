#pragma once

#include "room/replay/still_runtime.h"

namespace ringside::fuzz {

/// A StillRuntime whose rings can fill, whose peers can go, and whose random numbers differ.
class FickleRuntime final : public Runtime {
public:
    [[nodiscard]] Address self() const override { return still.self(); }
    [[nodiscard]] TimePoint now() const override { return still.now(); }
    [[nodiscard]] WallTime wall_time() const override { return still.wall_time(); }
    std::uint64_t random() override { return drawn_ += 2; }

    bool try_send(Address to, RecordKind kind, RecordParts parts, Duration max_delay) override {
        return !is_full && still.try_send(to, kind, parts, max_delay);
    }
    void send(Address to, RecordKind kind, RecordParts parts, Duration max_delay) override {
        still.send(to, kind, parts, max_delay);
    }
    [[nodiscard]] std::size_t backlog(Address /*to*/) const override { return is_full ? 2 << 20 : 0; }

    [[nodiscard]] bool has_ever_run(Address peer) const override { return peer.index < 2; }
    [[nodiscard]] bool is_gone(Address /*peer*/) const override { return are_peers_gone; }
    [[nodiscard]] std::uint64_t host_id() const override { return still.host_id(); }
    [[nodiscard]] unsigned logics() const override { return still.logics(); }
    [[nodiscard]] TimePoint drain_deadline() const override { return still.drain_deadline(); }
    Gauges& gauges() override { return still.gauges(); }

    StillRuntime still;
    bool is_full = false;
    bool are_peers_gone = false;

private:
    std::uint64_t drawn_ = 0;
};

}  // namespace ringside::fuzz
