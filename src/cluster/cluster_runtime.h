#pragma once

#include <functional>

#include "cluster/membership.h"
#include "service/service.h"

namespace ringside {

/// The Runtime of a cluster's matchmaker. It has the process's clocks, and sends to processes on any host.
class ClusterRuntime final : public Runtime {
public:
    using Deliver = std::function<void(Address to, Bytes message)>;

    ClusterRuntime(Runtime& process, const Membership& membership, Deliver deliver)
        : process_(process), membership_(membership), deliver_(std::move(deliver)) {}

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
    /// This covers whole hosts only. Each HostRouter reports its own room processes that are gone.
    [[nodiscard]] bool is_gone(Address peer) const override { return membership_.find(peer.host) == nullptr; }
    [[nodiscard]] std::uint64_t host_id() const override { return process_.host_id(); }
    [[nodiscard]] unsigned logics() const override { return process_.logics(); }
    [[nodiscard]] TimePoint drain_deadline() const override { return never; }
    Gauges& gauges() override { return process_.gauges(); }

private:
    Runtime& process_;
    const Membership& membership_;
    Deliver deliver_;
};

}  // namespace ringside
