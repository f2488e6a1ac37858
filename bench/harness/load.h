#pragma once

#include "bench/harness/server.h"

namespace ringside::bench {

/// What one steady window showed.
struct Measurement {
    double seconds = 0;
    /// The server's processes other than Redis, and its core's ksoftirqd.
    CpuByRole cpu;
    /// The share of the window in which anything at all ran on the server's core.
    double core_busy = 0;
    /// The share of it in which the generator had something to send or to read.
    double generator_busy = 0;
    /// The server's memory before the first client, and after the window.
    double empty_kib = 0;
    double loaded_kib = 0;
    /// Messages that clients received in the window, and the reads that brought them.
    std::uint64_t deliveries = 0;
    std::uint64_t reads = 0;
    std::size_t rooms = 0;

    // The rest is about the messages that were due to be sent in the window.

    std::uint64_t lost = 0;
    std::uint64_t surplus = 0;
    /// From when a message was due until a member had it.
    double p50_ms = 0;
    double p99_ms = 0;
    /// How far behind its schedule the generator sent.
    double generator_lag_p99_ms = 0;
};

/// Connects the workload's clients, waits until all are in rooms, warms up, and measures. Each client sends
/// on a fixed schedule with a random phase, whatever comes back.
Measurement run_load(const Server& server, const Workload& workload, unsigned seed);

}  // namespace ringside::bench
