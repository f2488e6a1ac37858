#include <sys/resource.h>

#include "gate/gate.h"
#include "gate/tcp_transport.h"
#include "persist/redis_client.h"
#include "process/process.h"

namespace ringside {
namespace {

// Rings, bells, Redis, and the connections that are accepted only to be refused.
constexpr rlim_t other_descriptors = 256;
// Clients that wait in the listener's backlog should not be turned away by a link that is still coming up.
constexpr Duration wait_for_redis = 250ms;

unsigned affordable_connections(unsigned wanted) {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    return static_cast<unsigned>(
        std::min<rlim_t>(wanted, limit.rlim_cur - std::min(limit.rlim_cur, other_descriptors)));
}

}  // namespace

void run_gate(const Launch& launch, Descriptor listener) {
    Config config = launch.config;
    config.limits.connections_per_gate = affordable_connections(config.limits.connections_per_gate);

    Process process{launch, Role::gate};
    const Segment counters = Segment::open_or_create(
        launch.run.path() / (process.self().name() + ".counters"), sizeof(SlotCounters));
    RedisClient redis{process.loop(), launch.redis};
    TcpTransport transport{process.loop(), std::move(listener)};
    Gate gate{process, config, redis, transport, counters.as<SlotCounters>()};
    TimePoint accept_by = process.now() + wait_for_redis;
    const auto flush = [&] {
        const TimePoint redis_due = redis.poll(process.now());
        if (accept_by != never && (gate.is_ready() || accept_by <= process.now())) {
            accept_by = never;
            transport.start(gate);
        }
        return std::min({redis_due, accept_by, transport.flush()});
    };
    process.run(gate, {.flush = flush, .patience = [&] { return gate.patience(); }});
}

}  // namespace ringside
