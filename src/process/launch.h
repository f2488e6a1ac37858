#pragma once

#include <ringside/server.h>

#include "base/config.h"
#include "base/descriptor.h"
#include "shm/run_directory.h"

namespace ringside {

/// All that one process of a host is started with.
struct Launch {
    unsigned index = 0;
    const Config& config;
    const Catalog& catalog;
    std::filesystem::path data;
    RunDirectory run;
    /// The configuration's Redis, or else the private one.
    RedisEndpoint redis;
};

// Each runs its role until SIGTERM or SIGINT, and throws a Failure if it cannot start.

/// `listener` is bound and listening. The gate takes as many connections as its descriptor limit allows.
void run_gate(const Launch& launch, Descriptor listener);
void run_logic(const Launch& launch);
void run_match(const Launch& launch);
void run_room(const Launch& launch);

}  // namespace ringside
