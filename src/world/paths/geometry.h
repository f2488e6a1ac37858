#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

#include "world/paths/pathfinder.h"

namespace ringside::paths {

/// A cell or a tile, which may lie off the map; or a step.
struct Point {
    std::int32_t x = 0;
    std::int32_t y = 0;

    bool operator==(const Point&) const = default;
    Point operator+(Point other) const { return {x + other.x, y + other.y}; }
    Point operator-(Point other) const { return {x - other.x, y - other.y}; }
    Point operator*(std::int32_t factor) const { return {x * factor, y * factor}; }
};

inline Point point_of(Cell cell) { return {cell.x, cell.y}; }
inline Cell cell_of(Point point) {
    return {static_cast<std::uint16_t>(point.x), static_cast<std::uint16_t>(point.y)};
}

/// By direction: clockwise from east, so the odd ones are diagonal.
inline constexpr std::array<Point, 8> steps{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// The first step of a shortest walk that takes its diagonal steps first.
inline Point step_towards(Point from, Point to) {
    return {(to.x > from.x) - (to.x < from.x), (to.y > from.y) - (to.y < from.y)};
}

/// Where that walk stops going diagonally.
inline Point bend_between(Point from, Point to) {
    return from + step_towards(from, to) * std::min(std::abs(to.x - from.x), std::abs(to.y - from.y));
}

/// The cost of a shortest walk if no wall is in the way.
inline std::uint32_t open_cost(Point from, Point to) {
    const auto across = static_cast<std::uint32_t>(std::abs(to.x - from.x));
    const auto down = static_cast<std::uint32_t>(std::abs(to.y - from.y));
    return std::max(across, down) * straight_cost + std::min(across, down) * (diagonal_cost - straight_cost);
}

/// Adds a straight or diagonal leg, or lengthens the last one.
inline void extend(Route& route, Point to) {
    auto& waypoints = route.waypoints;
    const Point end = point_of(waypoints.back());
    if (to == end) return;
    route.cost += open_cost(end, to);
    if (waypoints.size() > 1 && step_towards(point_of(waypoints.end()[-2]), end) == step_towards(end, to)) {
        waypoints.back() = cell_of(to);
    } else {
        waypoints.push_back(cell_of(to));
    }
}

inline void extend_diagonal_first(Route& route, Point to) {
    extend(route, bend_between(point_of(route.waypoints.back()), to));
    extend(route, to);
}

inline void extend_straight_first(Route& route, Point to) {
    extend(route, bend_between(to, point_of(route.waypoints.back())));
    extend(route, to);
}

}  // namespace ringside::paths
