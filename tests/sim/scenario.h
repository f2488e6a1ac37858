#pragma once

#include "base/config.h"
#include "sim/world.h"

namespace ringside::sim {

/// All that a seed decides before the run starts. Seeds differ in kind: some are calm, some crowded.
struct Scenario {
    Config config;
    unsigned players = 0;
    /// Until the world heals.
    Millis length{};
    std::size_t ring_capacity = 0;
    Latency rings;
    Latency redis;
    Latency network;

    /// The longest pause between two choices of a player.
    Millis think{};
    /// One in this many choices. 0: none.
    unsigned party_odds = 0;
    unsigned drop_odds = 0;
    /// One in this many tickets. 0: none.
    unsigned private_odds = 0;
};

/// The mode that every scenario has, and in which a lone newcomer is always seated.
inline constexpr const char* open_mode = "open";

Scenario draw_scenario(Dice& dice);

}  // namespace ringside::sim
