#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ringside::sim {

/// How often each thing happened to a player, such as "settled" or "refunded:cancelled".
using Tally = std::map<std::string, std::uint64_t>;

/// What came of one seed.
struct Report {
    /// The first check that failed, or empty.
    std::string violation;
    /// Of every record, packet, command and reply, and its time.
    std::uint64_t trace_hash = 0;
    Tally tally;
};

}  // namespace ringside::sim
