#include "world/paths/region_walk.h"

namespace ringside::paths {
namespace {

/// A player fits on the first cell of every free tile, and can walk straight to that of the next.
Point first_cell(const Grid& grid, Point tile) { return tile * grid.shape().cells_per_tile; }

void climb_to_root(const Grid& grid, const Regions& regions, Point tile, std::vector<Point>& tiles) {
    tiles.assign(1, tile);
    for (TreeLink link; !(link = regions.of_tile[grid.index_of(tile)]).is_root();) {
        tile = tile + link.to_parent();
        tiles.push_back(tile);
    }
}

}  // namespace

void RegionWalk::plan(const Grid& grid, const Regions& regions, Point start, Point goal) {
    goal_ = goal;
    start_region_ = regions.of_tile[grid.index_of(grid.tile_of(start))].region();
    goal_region_ = regions.of_tile[grid.index_of(grid.tile_of(goal))].region();
    const auto estimate = [&](std::uint32_t region) {
        return steps_[region].cost +
               rough_cost(regions.regions[region].root, regions.regions[start_region_].root);
    };

    steps_.assign(regions.regions.size(), {});
    steps_[goal_region_].cost = 0;
    open_.clear();
    for (OpenList::Entry at{estimate(goal_region_), goal_region_}; at.node != start_region_;
         at = open_.pop()) {
        if (at.cost != estimate(at.node)) continue;
        for (const Border& border : regions.borders_of(at.node)) {
            const std::uint32_t cost = steps_[at.node].cost + border.cost;
            if (cost >= steps_[border.to].cost) continue;
            steps_[border.to] = {cost, at.node};
            open_.push(estimate(border.to), border.to);
        }
    }
}

Point RegionWalk::ahead(const Grid& grid, const Regions& regions, std::uint32_t count) const {
    std::uint32_t region = start_region_;
    for (; count > 0 && region != goal_region_; --count) region = steps_[region].next;
    return region == goal_region_ ? goal_ : first_cell(grid, regions.regions[region].root);
}

void RegionWalk::follow_tree(const Grid& grid, const Regions& regions, Route& route) {
    Point last_tile = grid.tile_of(goal_);
    Point end = goal_;
    if (start_region_ != goal_region_) {
        const Border& border =
            *std::ranges::find(regions.borders_of(start_region_), steps_[start_region_].next, &Border::to);
        last_tile = border.inside;
        end = first_cell(grid, border.outside);
    }

    climb_to_root(grid, regions, grid.tile_of(point_of(route.waypoints.back())), up_);
    climb_to_root(grid, regions, last_tile, down_);
    while (up_.size() > 1 && down_.size() > 1 && up_.end()[-2] == down_.end()[-2]) {
        up_.pop_back();
        down_.pop_back();
    }
    up_.insert(up_.end(), down_.rbegin(), down_.rend());
    for (const Point tile : up_) extend_diagonal_first(route, first_cell(grid, tile));
    extend_diagonal_first(route, end);
}

}  // namespace ringside::paths
