#pragma once

#include "bench/load.h"

namespace ringside::bench {

/// A measurement as named numbers, for Google Benchmark's counters and for the summary.
std::map<std::string, double> figures_of(const Measurement& measurement);

/// Each server's measurements, by round.
using Results = std::map<std::string, std::map<unsigned, Measurement>>;

/// Medians with their ranges, the ratio to the floor, and whatever makes a figure doubtful.
void print_summary(const Workload& workload, const Results& results);

}  // namespace ringside::bench
