#pragma once

#include <ringside/server.h>

#include "base/descriptor.h"
#include "config/config.h"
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

/// A gate's sockets, bound and listening.
struct GateListeners {
    Descriptor tcp;
    /// Empty without `listen.websocket_port`.
    Descriptor websocket;
};

// Each runs its role until SIGTERM or SIGINT, and throws a Failure if it cannot start.

/// The gate takes as many connections as its descriptor limit allows.
void run_gate(const Launch& launch, GateListeners listeners);
void run_logic(const Launch& launch);
void run_match(const Launch& launch);
void run_room(const Launch& launch);
void run_admin(const Launch& launch);

}  // namespace ringside
