#include <fmt/format.h>

#include "match/host_router.h"
#include "match/match.h"
#include "persist/redis/client.h"
#include "process/disk_watch.h"
#include "process/process.h"

namespace ringside {
namespace {

/// The sum of each gauge over the host, in the order of Gauge.
std::string metrics_of(const HostStatus& host_status) {
    const TimePoint now = Clock::now();
    std::array<std::uint64_t, gauge_count> sums{};
    for (const Address process : all_addresses) {
        const ProcessEntry& entry = host_status.entry(process);
        const bool is_live = entry.shows_life(now);
        for (std::size_t gauge = is_live ? 0 : raw(Gauge::logins); gauge < sums.size(); ++gauge)
            sums.at(gauge) += entry.gauges.get(static_cast<Gauge>(gauge));
    }
    return fmt::format("{}", fmt::join(sums, " "));
}

}  // namespace

void run_match(const Launch& launch) {
    Process process{launch, Role::match};
    const DiskWatch disk{launch, process.gauges().is_redis_disk_full};
    if (!launch.config.is_in_cluster()) {
        Match match{process, launch.config, launch.catalog, &process.host_status().modes()};
        return process.run(match);
    }
    RedisClient redis{process.loop(), launch.redis, RedisAccess::unconfirmed_write};
    redis.show_state_in(process.gauges().redis_state);
    RedisClient inbox{process.loop(), launch.redis, RedisAccess::unconfirmed_write};
    HostRouter router{
        process,
        launch.config,
        launch.catalog,
        {redis, inbox, [&] { return metrics_of(process.host_status()); }, &process.host_status().modes()}};
    process.run(router,
                {.flush = [&] { return std::min(redis.poll(process.now()), inbox.poll(process.now())); }});
}

}  // namespace ringside
