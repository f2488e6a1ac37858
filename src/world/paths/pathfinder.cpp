#include "world/paths/pathfinder.h"

#include "world/paths/corner_search.h"
#include "world/paths/image.h"
#include "world/paths/region_walk.h"

namespace ringside {

using namespace paths;

namespace {

/// A try at part of the way.
struct Leg {
    std::uint32_t regions_ahead;
    /// How much of the budget may be gone when it ends.
    std::uint32_t percent;
};

constexpr std::uint32_t percent_for_shortest = 60;
/// Long legs make the straighter walk, and short ones are surer to be found.
constexpr std::array<Leg, 2> legs{{{8, 85}, {2, 100}}};

}  // namespace

struct Pathfinder::Scratch {
    SearchMemory memory;
    RegionWalk walk;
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
    const Regions regions = map.image().regions();
    RegionWalk& walk = scratch_->walk;
    walk.plan(grid, regions, point_of(from), goal);
    for (const Leg leg : legs) {
        if (search(walk.ahead(grid, regions, leg.regions_ahead), Aim::quick, leg.percent)) return;
    }
    walk.follow_tree(grid, regions, route);
}

}  // namespace ringside
