#pragma once

#include <functional>

#include "cluster/membership.h"
#include "service/service.h"

namespace ringside {

/// What the matcher of a world runs on: its process's clocks, with addresses that may be on any host.
class ClusterRuntime final : public Runtime {
public:
    using Deliver = std::function<void(Address to, Bytes message)>;

    ClusterRuntime(Runtime& process, const Membership& world, Deliver deliver)
        : process_(process), world_(world), deliver_(std::move(deliver)) {}

    [[nodiscard]] Address self() const override { return process_.self(); }
    [[nodiscard]] TimePoint now() const override { return process_.now(); }
    [[nodiscard]] WallTime wall_time() const override { return process_.wall_time(); }
    std::uint64_t random() override { return process_.random(); }

    bool try_send(Address to, RecordKind kind, RecordParts parts, Duration max_delay) override {
        send(to, kind, parts, max_delay);
        return true;
    }
    /// A control message is one part.
    void send(Address to, RecordKind /*kind*/, RecordParts parts, Duration /*max_delay*/) override {
        deliver_(to, *parts.begin());
    }
    [[nodiscard]] std::size_t backlog(Address /*to*/) const override { return 0; }

    [[nodiscard]] bool has_ever_run(Address /*peer*/) const override { return false; }
    /// A host itself reports a room process that is gone.
    [[nodiscard]] bool is_gone(Address peer) const override { return world_.find(peer.host) == nullptr; }
    [[nodiscard]] std::uint64_t host_id() const override { return process_.host_id(); }
    [[nodiscard]] unsigned logics() const override { return process_.logics(); }
    [[nodiscard]] TimePoint drain_deadline() const override { return never; }
    Gauges& gauges() override { return process_.gauges(); }

private:
    Runtime& process_;
    const Membership& world_;
    Deliver deliver_;
};

}  // namespace ringside
