#pragma once

#include "world/paths/corner_graph.h"
#include "world/paths/open_list.h"
#include "world/paths/scanner.h"

namespace ringside::paths {

/// What a search knows about a corner.
struct Visit {
    static constexpr std::uint32_t none = 0xffffffff;

    std::uint64_t cost = ~std::uint64_t{0};
    /// Unless this matches the current search, the other fields are stale.
    std::uint32_t search = 0;
    /// `none` for a corner that is reached straight from the start.
    std::uint32_t parent = none;
    std::uint32_t estimate = none;
    /// `none` unless it is a neighbour of the goal.
    std::uint32_t to_goal = none;
    Cell cell;
    /// Where it has yet to be expanded.
    Headings onward = 0;
};

/// Kept between searches only to save allocating it.
struct SearchMemory {
    /// Of the hash table that numbers the corners of a map with no graph.
    struct Slot {
        std::uint32_t search = 0;
        std::uint32_t corner = 0;
    };

    std::uint32_t search = 0;
    std::vector<Visit> visits;
    std::vector<Slot> slots;
    OpenList open;
    /// The corners that the last search expanded.
    std::vector<std::uint32_t> expanded;
    std::vector<Point> trail;
};

enum class Aim {
    shortest,
    /// It overestimates the distance left by a quarter, and so tries far fewer corners.
    quick
};

/// A* over corners. It extends `route` to `goal`, which must be reachable; or returns false and leaves it
/// alone.
bool search_corners(const Grid& grid, const CornerGraph& graph, Point goal, Aim aim, Budget& budget,
                    SearchMemory& memory, Route& route);

/// Extends `route`, from which the last search started, to a corner that it reached.
void extend_to_corner(SearchMemory& memory, std::uint32_t corner, Route& route);

}  // namespace ringside::paths
