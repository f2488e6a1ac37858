#pragma once

#include <ringside/map.h>

#include <memory>
#include <vector>

namespace ringside {

/// Their ratio is within 0.00001% of the square root of 2.
inline constexpr std::uint32_t straight_cost = 2378;
inline constexpr std::uint32_t diagonal_cost = 3363;

struct Route {
    /// From the start to where the walk stops, so never empty. Each leg is straight or diagonal.
    std::vector<Cell> waypoints;
    /// The sum of its steps' costs.
    std::uint64_t cost = 0;
    /// The budget ran out, so it may stop short or not be the shortest. A search from its end, for the same
    /// target, goes on from there, and never in circles.
    bool is_partial = false;
    /// How much of the budget it took.
    std::uint32_t work = 0;
};

/// Finds shortest routes. The answer follows from the arguments alone, on every platform.
///
/// It keeps only scratch memory, so one Pathfinder serves all the maps and rooms of a thread.
class Pathfinder {
public:
    /// What a player's move gets: about 2 ms at worst.
    static constexpr std::uint32_t move_budget = 100'000;

    Pathfinder();
    Pathfinder(const Pathfinder&) = delete;
    Pathfinder& operator=(const Pathfinder&) = delete;
    ~Pathfinder();

    /// To `map.nearest_reachable(from, target)`. Where no player fits at `from`, the route stays there.
    void find(const Map& map, Cell from, Cell target, Route& route, std::uint32_t budget = move_budget);

private:
    struct Scratch;
    std::unique_ptr<Scratch> scratch_;
};

}  // namespace ringside
