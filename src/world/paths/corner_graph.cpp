#include "world/paths/corner_graph.h"

#include <numeric>
#include <tuple>

#include "world/paths/open_list.h"
#include "world/paths/scanner.h"

namespace ringside::paths {
namespace {

// These bound the time that preparing takes. A map beyond one of the first three is searched without a graph.
constexpr std::uint32_t max_corners = 160'000;
constexpr std::uint32_t max_edges = 1'500'000;
constexpr std::uint32_t max_scan_work_per_tile = 6;
/// Smaller maps are allowed as much work as one of this size.
constexpr std::uint32_t min_tiles_for_work = 1024 * 1024;
/// Each landmark takes a pass over all edges.
constexpr std::uint32_t max_landmark_edges = 4'000'000;

/// A corner lies beside each point where four tiles meet and just one is a wall.
bool find_corners(const Grid& grid, CornerTables& tables) {
    const GridShape& shape = grid.shape();
    const auto beside = [&](std::int32_t edge, bool wall_is_before) {
        return edge * shape.cells_per_tile - (wall_is_before ? 0 : 1 + shape.overhang);
    };
    constexpr std::int32_t points = Grid::window_tiles - 1;
    std::vector<std::uint32_t> keys;
    for (std::int32_t y = 1; y < shape.rows; ++y) {
        for (std::int32_t x = 1; x < shape.columns; x += points) {
            const std::uint64_t above = grid.window(0, y - 1, x - 1);
            const std::uint64_t below = grid.window(0, y, x - 1);
            const std::uint64_t odd = above ^ below;
            const std::uint64_t both = above & below;
            std::uint64_t tips = (odd ^ odd >> 1) & ~(both | both >> 1);
            tips &= (std::uint64_t{1} << std::min(points, shape.columns - x)) - 1;
            for (; tips != 0; tips &= tips - 1) {
                const int bit = std::countr_zero(tips);
                keys.push_back(static_cast<std::uint32_t>(beside(y, (above >> bit & 3) != 0)) << 16 |
                               beside(x + bit, (odd >> bit & 1) != 0));
            }
        }
        // A cell is beside four tips at most.
        if (keys.size() > std::size_t{4} * max_corners) return false;
    }
    std::ranges::sort(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    if (keys.size() > max_corners) return false;

    tables.first_in_row.resize(shape.rows * shape.cells_per_tile + 1);
    for (const std::uint32_t key : keys) {
        tables.corners.push_back({{static_cast<std::uint16_t>(key), static_cast<std::uint16_t>(key >> 16)}});
        ++tables.first_in_row[(key >> 16) + 1];
    }
    std::partial_sum(tables.first_in_row.begin(), tables.first_in_row.end(), tables.first_in_row.begin());
    tables.corners.emplace_back();
    return true;
}

bool find_edges(const Grid& grid, CornerTables& tables) {
    Budget budget{.limit = std::uint64_t{max_scan_work_per_tile} *
                           std::max(grid.tile_count(), min_tiles_for_work)};
    Scanner scanner(grid, budget);
    const CornerGraph graph = tables.view();
    std::vector<Headings> leaving(graph.size());
    std::vector<std::uint8_t> tips(graph.size());
    for (std::uint32_t corner = 0; corner < graph.size(); ++corner) {
        const Point from = point_of(graph.corners[corner].cell);
        tips[corner] = scanner.around(from).corners;
        scanner.for_each_neighbour(from, all_headings, [&](Point to, Heading heading) {
            tables.edges.push_back(
                {graph.find(to), open_cost(from, to), static_cast<Headings>(1 << heading)});
            leaving[corner] |= tables.edges.back().heading;
        });
        tables.corners[corner + 1].first_edge = static_cast<std::uint32_t>(tables.edges.size());
        if (budget.is_spent() || tables.edges.size() > max_edges) return false;
    }
    for (Edge& edge : tables.edges) {
        edge.onward = onward_headings[tips[edge.to]][std::countr_zero(edge.heading)] & leaving[edge.to];
    }
    return true;
}

/// Dijkstra's search.
std::vector<std::int32_t> costs_from(const CornerGraph& graph, std::uint32_t source) {
    std::vector<std::int32_t> costs(graph.size(), max_landmark_cost);
    std::vector<Headings> onward(graph.size(), all_headings);
    OpenList open;
    costs[source] = 0;
    open.push(0, source);
    while (!open.empty()) {
        const auto [cost, corner] = open.pop();
        if (static_cast<std::int32_t>(cost) != costs[corner]) continue;
        const Headings headings = onward[corner];
        for (const Edge& edge : graph.edges_of(corner)) {
            const auto total = static_cast<std::int32_t>(cost + edge.cost);
            if ((total >= costs[edge.to]) | ((edge.heading & headings) == 0)) continue;
            costs[edge.to] = total;
            onward[edge.to] = edge.onward;
            if (edge.onward != 0) open.push(total, edge.to);
        }
    }
    return costs;
}

/// Each landmark is the corner of the largest area that is furthest from those before it. In other areas all
/// costs are equal, and so say nothing.
void place_landmarks(const Grid& grid, const AreaTables& areas, CornerTables& tables) {
    const CornerGraph graph = tables.view();
    constexpr auto set_size = static_cast<std::uint32_t>(std::tuple_size_v<LandmarkCosts>);
    const auto edges = static_cast<std::uint32_t>(graph.edges.size());
    const std::uint32_t count = std::min(max_landmark_edges / (edges + 1), max_landmark_sets * set_size);
    const std::uint32_t sets = (count + set_size - 1) / set_size;
    tables.landmark_costs.resize(std::size_t{graph.size()} * sets);

    std::vector<std::int32_t> to_nearest(graph.size());
    for (std::uint32_t corner = 0; corner < graph.size(); ++corner) {
        const bool is_in_largest =
            areas.view().at(grid, point_of(graph.corners[corner].cell)) == areas.largest;
        to_nearest[corner] = is_in_largest ? max_landmark_cost : 0;
    }
    for (std::uint32_t landmark = 0; landmark < count; ++landmark) {
        const auto furthest = std::ranges::max_element(to_nearest);
        if (furthest == to_nearest.end() || *furthest == 0) break;
        const auto costs = costs_from(graph, static_cast<std::uint32_t>(furthest - to_nearest.begin()));
        for (std::uint32_t corner = 0; corner < graph.size(); ++corner) {
            tables.landmark_costs[corner * sets + landmark / set_size][landmark % set_size] = costs[corner];
            to_nearest[corner] = std::min(to_nearest[corner], costs[corner]);
        }
    }
}

}  // namespace

CornerTables::CornerTables(const Grid& grid, const AreaTables& areas) {
    if (find_corners(grid, *this) && find_edges(grid, *this)) {
        place_landmarks(grid, areas, *this);
    } else {
        corners.clear();
        first_in_row.clear();
        edges.clear();
    }
}

}  // namespace ringside::paths
