#pragma once

#include "base/address.h"
#include "config/config.h"

/// How a host enters and leaves a world. Each throws a Failure with the cause and the fix.
namespace ringside {

/// That clients can be told where a named host is.
void check_public_address(const Config& config);

/// For a host with an outside Redis. A named one takes its lease, after waiting for that of a dead host of
/// the same name to lapse. No host may share a Redis with one that has no name. A Redis that is away is only
/// logged.
void join_cluster(const Config& config, HostId host);

/// Gives up the lease, so that nobody waits for it to lapse. It only logs a failure.
void leave_cluster(const Config& config, HostId host);

}  // namespace ringside
