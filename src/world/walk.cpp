#include "world/walk.h"

namespace ringside {
namespace {

int sign(int value) { return std::clamp(value, -1, 1); }

}  // namespace

void Walk::plan(Pathfinder& pathfinder, const Map& map, Cell from, Cell asked) {
    pathfinder.find(map, from, asked, route_);
    leg_ = 0;
    cost_before_leg_ = 0;
}

Position Walk::locate(std::uint64_t cost_left) {
    const std::uint64_t covered = route_.cost - std::min(cost_left, route_.cost);
    if (covered < cost_before_leg_) cost_before_leg_ = leg_ = 0;
    for (; leg_ + 1 < route_.waypoints.size(); ++leg_) {
        const Cell start = route_.waypoints[leg_];
        const int across = route_.waypoints[leg_ + 1].x - start.x;
        const int down = route_.waypoints[leg_ + 1].y - start.y;
        const std::uint32_t step_cost = across != 0 && down != 0 ? diagonal_cost : straight_cost;
        const std::uint32_t leg_cost =
            step_cost * static_cast<std::uint32_t>(std::max(std::abs(across), std::abs(down)));
        if (covered - cost_before_leg_ < leg_cost) {
            const auto along = static_cast<std::uint32_t>(covered - cost_before_leg_);
            const auto after = [&](std::uint32_t steps) {
                return Cell{static_cast<std::uint16_t>(start.x + sign(across) * static_cast<int>(steps)),
                            static_cast<std::uint16_t>(start.y + sign(down) * static_cast<int>(steps))};
            };
            return {after(along / step_cost), after(along / step_cost + 1), along % step_cost, step_cost};
        }
        cost_before_leg_ += leg_cost;
    }
    return {route_.waypoints.back(), route_.waypoints.back()};
}

}  // namespace ringside
