#include "world/paths/region_walk.h"

#include "world/paths/open_list.h"

namespace ringside::paths {

RegionWalk::RegionWalk(const Grid& grid, const Regions& regions, Point start, Point goal)
    : grid_(grid),
      regions_(regions),
      goal_(goal),
      start_region_(region_at(start)),
      goal_region_(region_at(goal)),
      steps_(regions.regions.size()) {
    steps_[goal_region_].cost = 0;
    OpenList open;
    for (OpenList::Entry at{0, goal_region_}; at.node != start_region_; at = open.pop()) {
        if (at.cost != steps_[at.node].cost) continue;
        for (const Border& border : regions.borders_of(at.node)) {
            if (at.cost + border.cost >= steps_[border.to].cost) continue;
            steps_[border.to] = {at.cost + border.cost, at.node};
            open.push(at.cost + border.cost, border.to);
        }
    }
}

Point RegionWalk::ahead(std::uint32_t count) const {
    std::uint32_t region = start_region_;
    for (; count > 0 && region != goal_region_; --count) region = steps_[region].next;
    return region == goal_region_ ? goal_ : first_cell(regions_.regions[region].root);
}

void RegionWalk::follow_tree(Route& route) const {
    Point last_tile = grid_.tile_of(goal_);
    Point end = goal_;
    if (start_region_ != goal_region_) {
        const auto border =
            std::ranges::find(regions_.borders_of(start_region_), steps_[start_region_].next, &Border::to);
        last_tile = border->inside;
        end = first_cell(border->outside);
    }

    std::vector<Point> up = tiles_to_root(grid_.tile_of(point_of(route.waypoints.back())));
    std::vector<Point> down = tiles_to_root(last_tile);
    while (up.size() > 1 && down.size() > 1 && up.end()[-2] == down.end()[-2]) {
        up.pop_back();
        down.pop_back();
    }
    up.insert(up.end(), down.rbegin(), down.rend());
    for (const Point tile : up) extend_diagonal_first(route, first_cell(tile));
    extend_diagonal_first(route, end);
}

std::vector<Point> RegionWalk::tiles_to_root(Point tile) const {
    for (std::vector<Point> tiles;;) {
        tiles.push_back(tile);
        const TreeLink link = regions_.of_tile[grid_.index_of(tile)];
        if (link.is_root()) return tiles;
        tile = tile + link.to_parent();
    }
}

}  // namespace ringside::paths
