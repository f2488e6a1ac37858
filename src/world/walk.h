#pragma once

#include <ringside/world_view.h>

#include "world/paths/pathfinder.h"

/// Where a walker is at a given time. The server and every client compute it with this code.
namespace ringside {

constexpr std::uint32_t pack(Cell cell) { return cell.x | std::uint32_t{cell.y} << 16; }
constexpr Cell unpack_cell(std::uint64_t packed) {
    return {static_cast<std::uint16_t>(packed), static_cast<std::uint16_t>(packed >> 16)};
}

/// The room's clock as it is sent. Differences stay correct when it wraps around.
using ShortTime = std::uint32_t;

constexpr ShortTime shorten(std::chrono::milliseconds time) { return static_cast<ShortTime>(time.count()); }
constexpr std::int32_t time_between(ShortTime from, ShortTime to) {
    return static_cast<std::int32_t>(to - from);
}

/// The cost that `speed` cells a second cover in `millis`. No remainder is lost, since a walk is always
/// measured back from its arrival.
constexpr std::uint64_t cost_covered(std::int64_t millis, unsigned speed) {
    return millis <= 0 ? 0 : static_cast<std::uint64_t>(millis) * speed * straight_cost / 1000;
}

/// A route, and the leg that was last looked at.
class Walk {
public:
    Walk() = default;
    explicit Walk(Route route) : route_(std::move(route)) {}

    void plan(Pathfinder& pathfinder, const Map& map, Cell from, Cell asked);

    [[nodiscard]] const Route& route() const { return route_; }

    /// The position with `cost_left` still to walk. Fastest when `cost_left` only falls between calls.
    Position locate(std::uint64_t cost_left);

private:
    /// A copy of what `route_` says, which spares most ticks a cache miss.
    struct Leg {
        std::size_t end = 0;
        Cell start;
        std::int8_t across = 0;
        std::int8_t down = 0;
        std::uint64_t cost_before = 0;
        std::uint64_t cost_after = 0;
    };

    void take_next_leg();

    Route route_;
    Leg leg_;
};

}  // namespace ringside
