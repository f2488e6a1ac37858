#include "world/walk.h"

namespace ringside {
namespace {

std::int8_t sign(int value) { return static_cast<std::int8_t>(std::clamp(value, -1, 1)); }

}  // namespace

void Walk::plan(Pathfinder& pathfinder, const Map& map, Cell from, Cell asked) {
    pathfinder.find(map, from, asked, route_);
    leg_ = {};
}

void Walk::take_next_leg() {
    const Cell start = route_.waypoints[leg_.end];
    const int across = route_.waypoints[leg_.end + 1].x - start.x;
    const int down = route_.waypoints[leg_.end + 1].y - start.y;
    const std::uint64_t step_cost = across != 0 && down != 0 ? diagonal_cost : straight_cost;
    leg_ = {leg_.end + 1,    start,
            sign(across),    sign(down),
            leg_.cost_after, leg_.cost_after + step_cost * std::max(std::abs(across), std::abs(down))};
}

Position Walk::locate(std::uint64_t cost_left) {
    const std::uint64_t covered = route_.cost - std::min(cost_left, route_.cost);
    if (covered == route_.cost) return {route_.waypoints.back(), route_.waypoints.back()};
    if (covered < leg_.cost_before) leg_ = {};
    while (covered >= leg_.cost_after) take_next_leg();

    const auto along = static_cast<std::uint32_t>(covered - leg_.cost_before);
    const std::uint32_t step_cost = leg_.across != 0 && leg_.down != 0 ? diagonal_cost : straight_cost;
    const auto after = [&](std::uint32_t steps) {
        return Cell{static_cast<std::uint16_t>(leg_.start.x + leg_.across * static_cast<int>(steps)),
                    static_cast<std::uint16_t>(leg_.start.y + leg_.down * static_cast<int>(steps))};
    };
    return {after(along / step_cost), after(along / step_cost + 1), along % step_cost, step_cost};
}

}  // namespace ringside
