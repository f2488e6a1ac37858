#include "world/paths/pathfinder.h"

#include "world/paths/corner_search.h"
#include "world/paths/image.h"
#include "world/paths/region_walk.h"

namespace ringside {

using namespace paths;

namespace {

// How much of the budget may be gone after each try.
constexpr std::uint32_t percent_for_shortest = 55;
constexpr std::uint32_t percent_for_quick = 80;
constexpr std::uint32_t regions_in_short_leg = 2;

/// Among the corners that a failed search expanded, finds the first that is furthest along `walk`. It must be
/// further along than the start.
std::optional<std::uint32_t> furthest_corner(const SearchMemory& memory, const RegionWalk& walk,
                                             Point start) {
    std::optional<std::uint32_t> furthest;
    std::uint32_t least = walk.cost_left(start);
    for (const std::uint32_t corner : memory.expanded) {
        const std::uint32_t left = walk.cost_left(point_of(memory.visits[corner].cell));
        if (left >= least) continue;
        least = left;
        furthest = corner;
    }
    return furthest;
}

}  // namespace

struct Pathfinder::Scratch {
    SearchMemory memory;
};

Pathfinder::Pathfinder() : scratch_(std::make_unique<Scratch>()) {}
Pathfinder::~Pathfinder() = default;

void Pathfinder::find(const Map& map, Cell from, Cell target, Route& route, std::uint32_t budget) {
    route.waypoints.assign(1, from);
    route.cost = 0;
    route.is_partial = false;
    route.work = 0;
    const Point goal = point_of(map.nearest_reachable(from, target));
    if (goal == point_of(from)) return;

    const Grid grid = map.image().grid();
    const CornerGraph graph = map.image().graph();
    Budget work;
    const auto search = [&](Point to, Aim aim, std::uint32_t percent) {
        work.limit = std::uint64_t{budget} * percent / 100;
        const bool is_found = search_corners(grid, graph, to, aim, work, scratch_->memory, route);
        route.work = static_cast<std::uint32_t>(std::min<std::uint64_t>(work.spent, budget));
        return is_found;
    };
    if (search(goal, Aim::shortest, percent_for_shortest)) return;

    route.is_partial = true;
    if (search(goal, Aim::quick, percent_for_quick)) return;

    const RegionWalk walk(grid, map.image().regions(), point_of(from), goal);
    if (const auto corner = furthest_corner(scratch_->memory, walk, point_of(from))) {
        extend_to_corner(scratch_->memory, *corner, route);
    } else if (!search(walk.ahead(regions_in_short_leg), Aim::quick, 100)) {
        walk.follow_tree(route);
    }
}

}  // namespace ringside
