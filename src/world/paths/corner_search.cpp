#include "world/paths/corner_search.h"

#include <utility>

namespace ringside::paths {
namespace {

// In the units of Budget.
constexpr std::uint32_t work_to_expand = 4;
constexpr std::uint32_t work_to_relax = 1;

/// The corners of a map that has a graph.
class PreparedCorners {
public:
    PreparedCorners(const CornerGraph& graph, SearchMemory& memory)
        : graph_(graph),
          sets_(static_cast<std::uint32_t>(graph.landmark_costs.size()) / std::max(graph.size(), 1U)) {
        if (memory.visits.size() < graph.size()) memory.visits.resize(graph.size());
        for (LandmarkCosts& costs : goal_costs_) costs.fill(max_landmark_cost);
    }

    [[nodiscard]] std::uint32_t number_of(Point cell) const { return graph_.find(cell); }
    [[nodiscard]] Cell cell_at(std::uint32_t corner) const { return graph_.corners[corner].cell; }

    void add_goal_neighbour(std::uint32_t corner, std::uint32_t cost) {
        for (std::uint32_t set = 0; set < sets_; ++set) {
            const LandmarkCosts costs = graph_.landmark_costs[corner * sets_ + set];
            for (std::size_t lane = 0; lane < costs.size(); ++lane) {
                goal_costs_[set][lane] =
                    std::min(goal_costs_[set][lane], costs[lane] + static_cast<std::int32_t>(cost));
            }
        }
    }

    [[nodiscard]] std::uint32_t least_cost_to_goal(std::uint32_t corner) const {
        std::int32_t least = 0;
        for (std::uint32_t set = 0; set < sets_; ++set) {
            const LandmarkCosts& costs = graph_.landmark_costs[corner * sets_ + set];
            for (std::size_t lane = 0; lane < costs.size(); ++lane) {
                least = std::max(least, std::abs(costs[lane] - goal_costs_[set][lane]));
            }
        }
        return least;
    }

    template <class Relax>
    void for_each_edge(std::uint32_t corner, Headings headings, Relax relax) const {
        for (const Edge& edge : graph_.edges_of(corner)) {
            if ((edge.heading & headings) != 0) relax(edge.to, edge.cost, edge.onward);
        }
    }

private:
    const CornerGraph& graph_;
    std::uint32_t sets_;
    std::array<LandmarkCosts, max_landmark_sets> goal_costs_;
};

/// The corners of a map that has none, numbered as the search meets them.
class ScannedCorners {
public:
    ScannedCorners(Scanner& scanner, SearchMemory& memory) : scanner_(scanner), memory_(memory) {}

    std::uint32_t number_of(Point point) {
        if (count_ >= memory_.slots.size() / 2) grow();
        SearchMemory::Slot& slot = slot_for(cell_of(point));
        if (slot.search != memory_.search) {
            slot = {memory_.search, count_++};
            if (memory_.visits.size() < count_) memory_.visits.emplace_back();
            memory_.visits[slot.corner].cell = cell_of(point);
        }
        return slot.corner;
    }

    [[nodiscard]] Cell cell_at(std::uint32_t corner) const { return memory_.visits[corner].cell; }
    static void add_goal_neighbour(std::uint32_t /*corner*/, std::uint32_t /*cost*/) {}
    static std::uint32_t least_cost_to_goal(std::uint32_t /*corner*/) { return 0; }

    template <class Relax>
    void for_each_edge(std::uint32_t corner, Headings headings, Relax relax) {
        const Point from = point_of(cell_at(corner));
        scanner_.for_each_neighbour(from, headings, [&](Point to, Heading heading) {
            relax(number_of(to), open_cost(from, to), onward_headings[scanner_.around(to).corners][heading]);
        });
    }

private:
    SearchMemory::Slot& slot_for(Cell cell) {
        const std::uint64_t hash = (std::uint64_t{cell.y} << 16 | cell.x) * 0x9e3779b97f4a7c15;
        for (auto index = static_cast<std::size_t>(hash >> 32);; ++index) {
            SearchMemory::Slot& slot = memory_.slots[index & (memory_.slots.size() - 1)];
            if (slot.search != memory_.search || cell_at(slot.corner) == cell) return slot;
        }
    }

    void grow() {
        memory_.slots.assign(std::max<std::size_t>(4096, 2 * memory_.slots.size()), {});
        for (std::uint32_t corner = 0; corner < count_; ++corner)
            slot_for(cell_at(corner)) = {memory_.search, corner};
    }

    Scanner& scanner_;
    SearchMemory& memory_;
    std::uint32_t count_ = 0;
};

template <class Corners>
class Search {
public:
    Search(Corners corners, Scanner& scanner, Point goal, Aim aim, Budget& budget, SearchMemory& memory)
        : corners_(corners), scanner_(scanner), goal_(goal), aim_(aim), budget_(budget), memory_(memory) {}

    bool run(Route& route) {
        for_each_link(goal_, [&](std::uint32_t corner, std::uint32_t cost, Headings /*onward*/) {
            visit_of(corner).to_goal = cost;
            corners_.add_goal_neighbour(corner, cost);
        });
        for_each_link(point_of(route.waypoints.back()),
                      [&](std::uint32_t corner, std::uint32_t cost, Headings onward) {
                          relax(Visit::none, corner, cost, onward);
                      });
        while (!budget_.is_spent() && !memory_.open.empty()) {
            const std::uint32_t corner = memory_.open.pop().node;
            Visit& visit = memory_.visits[corner];
            if (visit.cost + visit.estimate >= best_cost_ && visit.onward != 0) break;
            const std::uint64_t cost = visit.cost;
            const Headings headings = std::exchange(visit.onward, 0);
            budget_.spent += work_to_expand;
            if (headings == 0) continue;
            memory_.expanded.push_back(corner);
            corners_.for_each_edge(corner, headings,
                                   [&](std::uint32_t to, std::uint32_t length, Headings onward) {
                                       relax(corner, to, cost + length, onward);
                                   });
        }
        if (budget_.is_spent() || best_last_ == Visit::none) return false;
        extend_to_corner(memory_, best_last_, route);
        // The scanner checked this leg from the goal's end.
        extend_straight_first(route, goal_);
        return true;
    }

private:
    /// Joins the start or the goal to the corners.
    template <class Link>
    void for_each_link(Point end, Link link) {
        if (scanner_.around(end).corners != 0) return link(corners_.number_of(end), 0, all_headings);
        scanner_.for_each_neighbour(end, all_headings, [&](Point to, Heading heading) {
            link(corners_.number_of(to), open_cost(end, to),
                 onward_headings[scanner_.around(to).corners][heading]);
        });
    }

    Visit& visit_of(std::uint32_t corner) {
        Visit& visit = memory_.visits[corner];
        if (visit.search != memory_.search)
            visit = {.search = memory_.search, .cell = corners_.cell_at(corner)};
        return visit;
    }

    [[gnu::always_inline]] void relax(std::uint32_t parent, std::uint32_t corner, std::uint64_t cost,
                                      Headings onward) {
        budget_.spent += work_to_relax;
        Visit& visit = visit_of(corner);
        if (cost >= visit.cost) return;
        // Without this, overestimates would make a quick search expand the same corners again and again.
        if (aim_ == Aim::quick && visit.estimate != Visit::none && visit.onward == 0) return;
        visit.cost = cost;
        visit.parent = parent;
        visit.onward = onward;
        if (visit.to_goal != Visit::none && cost + visit.to_goal < best_cost_) {
            best_cost_ = cost + visit.to_goal;
            best_last_ = corner;
        }
        if (onward == 0) return;
        if (visit.estimate == Visit::none) {
            visit.estimate =
                std::max(open_cost(point_of(visit.cell), goal_), corners_.least_cost_to_goal(corner));
            if (aim_ == Aim::quick) visit.estimate += visit.estimate / 4;
        }
        if (cost + visit.estimate < best_cost_)
            memory_.open.push(static_cast<std::uint32_t>(cost + visit.estimate), corner);
    }

    Corners corners_;
    Scanner& scanner_;
    Point goal_;
    Aim aim_;
    Budget& budget_;
    SearchMemory& memory_;
    /// The cheapest route so far, and its last corner.
    std::uint64_t best_cost_ = ~std::uint64_t{0};
    std::uint32_t best_last_ = Visit::none;
};

}  // namespace

bool search_corners(const Grid& grid, const CornerGraph& graph, Point goal, Aim aim, Budget& budget,
                    SearchMemory& memory, Route& route) {
    Scanner scanner(grid, budget);
    const Point start = point_of(route.waypoints.back());
    const Point bend = bend_between(start, goal);
    if (scanner.can_walk(start, bend) && scanner.can_walk(bend, goal)) {
        extend_diagonal_first(route, goal);
        return true;
    }

    if (++memory.search == 0) memory = {.search = 1};
    memory.open.clear();
    memory.expanded.clear();
    if (graph.corners.empty()) {
        return Search(ScannedCorners(scanner, memory), scanner, goal, aim, budget, memory).run(route);
    }
    return Search(PreparedCorners(graph, memory), scanner, goal, aim, budget, memory).run(route);
}

void extend_to_corner(SearchMemory& memory, std::uint32_t corner, Route& route) {
    memory.trail.clear();
    for (; corner != Visit::none; corner = memory.visits[corner].parent) {
        memory.trail.push_back(point_of(memory.visits[corner].cell));
    }
    for (; !memory.trail.empty(); memory.trail.pop_back()) extend_diagonal_first(route, memory.trail.back());
}

}  // namespace ringside::paths
