#pragma once

#include "world/paths/areas.h"
#include "world/paths/headings.h"

namespace ringside::paths {

struct Corner {
    Cell cell;
    /// Its edges end where those of the next corner start.
    std::uint32_t first_edge = 0;
};

struct Edge {
    std::uint32_t to = 0;
    std::uint32_t cost = 0;
    /// One bit.
    Headings heading = 0;
    /// The headings of the edges by which a shortest route can go on.
    Headings onward = 0;
};

/// The costs of the shortest routes to some corners at the far ends of the map. Two cells are at least as far
/// apart as their costs to a landmark differ.
using LandmarkCosts = std::array<std::int32_t, 8>;
/// Higher costs are cut to this, which keeps that bound true.
inline constexpr std::int32_t max_landmark_cost = 1 << 30;

/// Every corner, by row and then column, with an edge to each of its neighbours as Scanner finds them.
struct CornerGraph {
    /// An extra entry marks the end of the edges. Empty for a map with too many corners.
    std::span<const Corner> corners;
    std::span<const std::uint32_t> first_in_row;
    std::span<const Edge> edges;
    /// The same number, up to `max_landmark_sets`, for each corner.
    std::span<const LandmarkCosts> landmark_costs;

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(corners.size() - 1); }

    /// `cell` is a corner.
    [[nodiscard]] std::uint32_t find(Point cell) const {
        std::uint32_t first = first_in_row[cell.y];
        for (std::uint32_t count = first_in_row[cell.y + 1] - first; count > 1; count -= count / 2) {
            first += corners[first + count / 2].cell.x <= cell.x ? count / 2 : 0;
        }
        return first;
    }

    [[nodiscard]] std::span<const Edge> edges_of(std::uint32_t corner) const {
        return {edges.data() + corners[corner].first_edge, edges.data() + corners[corner + 1].first_edge};
    }
};

inline constexpr std::uint32_t max_landmark_sets = 2;

struct CornerTables {
    CornerTables(const Grid& grid, const AreaTables& areas);

    [[nodiscard]] CornerGraph view() const { return {corners, first_in_row, edges, landmark_costs}; }

    std::vector<Corner> corners;
    std::vector<std::uint32_t> first_in_row;
    std::vector<Edge> edges;
    std::vector<LandmarkCosts> landmark_costs;
};

}  // namespace ringside::paths
