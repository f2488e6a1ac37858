#pragma once

#include "world/paths/regions.h"

namespace ringside::paths {

/// The way to a goal on the coarse map. Its work is bounded by the number and size of regions.
///
/// A region's cost to the goal does not depend on the start. So a player whose every leg ends in a region
/// with a lower cost, or at the goal, cannot go in circles.
class RegionWalk {
public:
    /// `goal` can be reached from `start`.
    RegionWalk(const Grid& grid, const Regions& regions, Point start, Point goal);

    /// The cost from the cell's region to the goal. Exact up to the start's cost, and otherwise no lower.
    [[nodiscard]] std::uint32_t cost_left(Point cell) const { return steps_[region_at(cell)].cost; }

    /// A cell `count` regions on, or the goal if it is no further.
    [[nodiscard]] Point ahead(std::uint32_t count) const;

    /// Extends `route` from the start into the next region, or to the goal if that is in this one. It follows
    /// the region's tree, which needs no search but is not the shortest way.
    void follow_tree(Route& route) const;

private:
    struct Step {
        std::uint32_t cost = 0xffffffff;
        std::uint32_t next = 0;
    };

    [[nodiscard]] std::uint32_t region_at(Point cell) const {
        return regions_.of_tile[grid_.index_of(grid_.tile_of(cell))].region();
    }
    /// A player fits on the first cell of every free tile, and can walk straight to that of the next.
    [[nodiscard]] Point first_cell(Point tile) const { return tile * grid_.shape().cells_per_tile; }
    [[nodiscard]] std::vector<Point> tiles_to_root(Point tile) const;

    const Grid& grid_;
    Regions regions_;
    Point goal_;
    std::uint32_t start_region_;
    std::uint32_t goal_region_;
    /// By region, towards the goal.
    std::vector<Step> steps_;
};

}  // namespace ringside::paths
