#pragma once

#include <nlohmann/json.hpp>

#include "match/admin_commands.h"
#include "persist/redis/blocking.h"
#include "process/host_state.h"

namespace ringside::admin {

/// What the hosts of a world last told Redis of themselves.
class ClusterReadings {
public:
    /// Throws a Failure unless the host is in a world.
    ClusterReadings(const RunningHost& host, const Catalog& catalog);

    /// `hosts`, each with its gauges, and then the sum of each gauge.
    nlohmann::ordered_json read();

private:
    BlockingRedis redis_;
};

/// Of every host. Throws a Failure that names a host which does not answer.
std::vector<RoomSummary> rooms_of_world(const Launch& launch, AdminCommands& desk);

}  // namespace ringside::admin
