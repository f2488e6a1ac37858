#pragma once

#include "bench/harness/load.h"

namespace ringside::bench {

/// One server's round as named numbers, and whatever makes them doubtful.
struct Outcome {
    std::map<std::string, double> figures;
    std::vector<std::string> doubts;
};

Outcome outcome_of(const Workload& workload, const Measurement& run);

/// Those doubts that are not the server's doing.
std::vector<std::string> doubts_about_the_rig(const Measurement& run);

/// Each server's outcomes, by round.
using Results = std::map<std::string, std::map<unsigned, Outcome>>;

/// Medians with their ranges, Ringside's ratios to the other servers, and the doubts.
void print_summary(const Results& results);

}  // namespace ringside::bench
