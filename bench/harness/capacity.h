#pragma once

#include "bench/harness/relay_report.h"

namespace ringside::bench {

struct CapacitySearch {
    /// The load changes by this factor until one step has passed and one has failed.
    double stride = 2;
    unsigned steps = 6;
    /// What the generator has descriptors for.
    unsigned most_clients = 25'000;
};

/// The most clients that a server carries on its core with p99 under 100 ms and nothing lost. From the
/// workload's number it strides up or down until the outcome changes, and then bisects. Each step has a fresh
/// server.
Outcome find_capacity(StartServer start, Workload workload, const CapacitySearch& search, unsigned seed);

}  // namespace ringside::bench
