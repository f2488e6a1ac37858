#pragma once

#include "world/paths/open_list.h"
#include "world/paths/regions.h"

namespace ringside::paths {

/// The way to a goal on the coarse map. Its work is bounded by the number and size of regions.
///
/// Each region on the way is strictly nearer to the goal's than the one before, by a measure that does not
/// depend on the start. So a player whose every leg ends in one of them cannot go in circles.
class RegionWalk {
public:
    /// `goal` can be reached from `start`.
    void plan(const Grid& grid, const Regions& regions, Point start, Point goal);

    /// A cell `count` regions on, or the goal if it is no further.
    [[nodiscard]] Point ahead(const Grid& grid, const Regions& regions, std::uint32_t count) const;

    /// Extends `route` from the start into the next region, or to the goal if that is in this one. It follows
    /// the region's tree, which needs no search but is not the shortest way.
    void follow_tree(const Grid& grid, const Regions& regions, Route& route);

private:
    struct Step {
        std::uint32_t cost = 0xffffffff;
        std::uint32_t next = 0;
    };

    Point goal_;
    std::uint32_t start_region_ = 0;
    std::uint32_t goal_region_ = 0;
    /// By region, towards the goal.
    std::vector<Step> steps_;
    OpenList open_;
    std::vector<Point> up_;
    std::vector<Point> down_;
};

}  // namespace ringside::paths
