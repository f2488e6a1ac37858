#include <map>
#include <queue>

#include "world/paths/image.h"

namespace ringside {

using namespace paths;

struct Pathfinder::Scratch {};

Pathfinder::Pathfinder() = default;
Pathfinder::~Pathfinder() = default;

/// Plain A* over cells, from the goal back. It ignores the budget.
void Pathfinder::find(const Map& map, Cell from, Cell target, Route& route, std::uint32_t /*budget*/) {
    route = {.waypoints = {from}};
    const Point start = point_of(from);
    const Point goal = point_of(map.nearest_reachable(from, target));
    const Grid grid = map.image().grid();
    std::map<std::pair<int, int>, std::pair<std::uint64_t, Point>> seen{{{goal.x, goal.y}, {0, goal}}};
    using Entry = std::tuple<std::uint64_t, std::uint32_t, int, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    for (Point at = goal; at != start; open.pop(), ++route.work) {
        for (const Point step : steps) {
            const Point next = at + step;
            if (!grid.fits(next) || !grid.fits({at.x, next.y}) || !grid.fits({next.x, at.y})) continue;
            const std::uint64_t cost = seen[{at.x, at.y}].first + open_cost(at, next);
            const auto [known, is_new] = seen.try_emplace({next.x, next.y}, cost, at);
            if (!is_new && known->second.first <= cost) continue;
            known->second = {cost, at};
            open.emplace(cost + open_cost(next, start), open_cost(next, start), next.x, next.y);
        }
        at = {std::get<2>(open.top()), std::get<3>(open.top())};
    }
    for (Point at = start; at != goal;) extend(route, at = seen[{at.x, at.y}].second);
}

}  // namespace ringside
