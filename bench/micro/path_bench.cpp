// The pathfinder against Boost.Graph's A*, with a one-cell footprint. Times are this thread's CPU time.
//
//   path_bench [FOLDER]   Each NAME.map that has a NAME.map.scen; without a folder, maps that it makes.
//   path_bench --huge     Worlds of 65,536 by 65,536 cells, and a walk across each.
//
//   ours, boost   The mean of a query with no budget. Boost runs an even sample, and must agree on each cost.
//   walled        The mean of a query for a random cell that cannot be reached.
//   wrong         Routes more than 0.01% off the published length.
//   partial       Routes that a player's budget cuts short.
//   slowest       The slowest query on that budget.
#include <fmt/format.h>
#include <sys/resource.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/astar_search.hpp>
#include <cmath>
#include <ctime>
#include <set>

#include "world/maps/map_file.h"
#include "world/maps/scenario.h"
#include "world/paths/geometry.h"
#include "world/paths/made_maps.h"

namespace ringside::bench {
namespace {

using namespace test;
using paths::open_cost;
using paths::Point;
using paths::point_of;

constexpr std::uint32_t unlimited = 0xffffffff;
constexpr std::size_t boost_sample = 100;

double now_us() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

/// The best of three, which leaves out what other processes do to the caches.
template <class Work>
double time_us(Work work) {
    double best = HUGE_VAL;
    for (int run = 0; run < 3; ++run) {
        const double start = now_us();
        work();
        best = std::min(best, now_us() - start);
    }
    return best;
}

/// A vertex for each free cell, with the same costs and the same estimate over open ground.
class BoostPaths {
public:
    explicit BoostPaths(const Map& map) : width_(map.width()), vertices_(std::size_t{width_} * map.height()) {
        const auto fits = [&](Point cell) {
            return cell.x >= 0 && cell.y >= 0 && map.fits(paths::cell_of(cell));
        };
        for (Point at; at.y < static_cast<int>(map.height()); ++at.y) {
            for (at.x = 0; at.x < static_cast<int>(width_); ++at.x) {
                if (!fits(at)) continue;
                vertex_at(at) = boost::add_vertex(graph_);
                cells_.push_back(at);
                for (const Point step : std::span(paths::steps).last(4)) {
                    const Point to = at + step;
                    if (!fits(to) || !fits({at.x, to.y}) || !fits({to.x, at.y})) continue;
                    boost::add_edge(vertex_at(at), vertex_at(to), open_cost(at, to), graph_);
                }
            }
        }
        costs_.resize(cells_.size());
        ranks_.resize(cells_.size());
        parents_.resize(cells_.size());
        colours_.resize(cells_.size());
    }

    std::uint64_t cost(Cell from, Cell to) {
        const std::size_t goal = vertex_at(point_of(to));
        const auto estimate = [&](std::size_t vertex) { return open_cost(cells_[vertex], cells_[goal]); };
        try {
            boost::astar_search(graph_, vertex_at(point_of(from)), estimate,
                                boost::visitor(StopAt{{}, goal})
                                    .distance_map(costs_.data())
                                    .rank_map(ranks_.data())
                                    .predecessor_map(parents_.data())
                                    .color_map(colours_.data()));
        } catch (const StopAt&) {
            return costs_[goal];
        }
        return 0;
    }

private:
    using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                                        boost::property<boost::edge_weight_t, std::uint64_t>>;

    /// Throwing is how Boost.Graph ends a search early.
    struct StopAt : boost::default_astar_visitor {
        std::size_t goal;
        void examine_vertex(std::size_t vertex, const Graph& /*graph*/) const {
            if (vertex == goal) throw StopAt(*this);
        }
    };

    std::size_t& vertex_at(Point cell) { return vertices_[cell.y * width_ + cell.x]; }

    std::uint32_t width_;
    Graph graph_;
    std::vector<std::size_t> vertices_;
    std::vector<Point> cells_;
    std::vector<std::uint64_t> costs_;
    std::vector<std::uint64_t> ranks_;
    std::vector<std::size_t> parents_;
    std::vector<boost::default_color_type> colours_;
};

/// They have no published length.
std::vector<Query> random_queries(const Map& map) {
    std::mt19937 random(1);
    const auto place = [&] { return map.nearest_reachable(map.spawns()[0], any_cell(map, random)); };
    std::vector<Query> queries(200);
    for (Query& query : queries) query = {place(), place()};
    return queries;
}

std::vector<Query> with_unreachable_targets(const Map& map, std::vector<Query> queries) {
    std::mt19937 random(2);
    for (Query& query : queries) {
        // Off the map will do, if all of it can be reached.
        query.to = {65'535, 65'535};
        for (int tries = 0; tries < 1000; ++tries) {
            const Cell cell = any_cell(map, random);
            if (map.nearest_reachable(query.from, cell) == cell) continue;
            query.to = cell;
            break;
        }
    }
    return queries;
}

/// Prints a row, and returns how many times as fast as Boost we are.
double compare(const std::string& name, const TileMap& tiles, std::vector<Query> queries = {}) {
    Buffer image;
    const double prepare_us = time_us([&] { image = prepare_map(tiles, 1); });
    const Map map = Map::view(image).value();
    if (queries.empty()) queries = random_queries(map);

    Pathfinder pathfinder;
    Route route;
    const auto mean_us = [&](const std::vector<Query>& all) {
        return time_us([&] {
                   for (const Query& query : all)
                       pathfinder.find(map, query.from, query.to, route, unlimited);
               }) /
               static_cast<double>(all.size());
    };
    const double ours_us = mean_us(queries);
    const double walled_us = mean_us(with_unreachable_targets(map, queries));

    int wrong = 0;
    int partial = 0;
    double slowest_us = 0;
    for (const Query& query : queries) {
        slowest_us =
            std::max(slowest_us, time_us([&] { pathfinder.find(map, query.from, query.to, route); }));
        partial += route.is_partial;
        if (route.is_partial) pathfinder.find(map, query.from, query.to, route, unlimited);
        const double length = static_cast<double>(route.cost) / straight_cost;
        wrong += query.length > 0 && std::abs(length - query.length) > query.length * 1e-4;
    }

    BoostPaths rival(map);
    const std::size_t count = std::min(boost_sample, queries.size());
    double boost_us = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const Query& query = queries[(2 * index + 1) * queries.size() / (2 * count)];
        pathfinder.find(map, query.from, query.to, route, unlimited);
        const double start = now_us();
        if (rival.cost(query.from, query.to) != route.cost)
            throw std::runtime_error("Boost disagrees on " + name);
        boost_us += (now_us() - start) / static_cast<double>(count);
    }
    fmt::print("{:<18}{:>9.1f}{:>10.0f}{:>7.0f}{:>11.1f}{:>12.0f}{:>6.1f}{:>9}{:>7}{:>9}{:>12.0f}\n", name,
               ours_us, boost_us, boost_us / ours_us, walled_us, prepare_us / 1e3,
               static_cast<double>(image.size()) / (1 << 20), queries.size(), wrong, partial, slowest_us);
    return boost_us / ours_us;
}

void compare_all(const std::filesystem::path& folder) {
    fmt::print(
        "map                 ours µs  boost µs  ratio  walled µs  prepare ms   MiB  queries  wrong  partial  "
        "slowest µs\n");
    std::vector<double> ratios;
    if (folder.empty()) {
        std::mt19937 random(3);
        ratios = {compare("walls-1024", with_walls(open_map(1024, 1024), 5, 60, random)),
                  compare("maze-1024-8", maze(1024, 8, random)),
                  compare("maze-1024-1", maze(1024, 1, random)),
                  compare("dots-1024-3", with_walls(open_map(1024, 1024), 3, 1, random)),
                  compare("dots-1024-25", with_walls(open_map(1024, 1024), 25, 1, random))};
    } else {
        for (const auto& file :
             std::set<std::filesystem::path>(std::filesystem::directory_iterator(folder), {})) {
            const std::filesystem::path scenario = file.string() + ".scen";
            if (file.extension() != ".map" || !std::filesystem::exists(scenario)) continue;
            ratios.push_back(compare(file.stem(), read_map(file, {}), read_scenario(scenario)));
        }
        if (ratios.empty())
            throw std::runtime_error("no NAME.map with a NAME.map.scen in " + folder.string());
    }
    double logs = 0;
    for (const double ratio : ratios) logs += std::log(ratio);
    fmt::print("geometric mean of the ratios: {:.0f}\n", std::exp(logs / static_cast<double>(ratios.size())));
}

/// The peak is that of the whole process so far, and the detour is against open ground.
void walk_huge_world(std::uint32_t percent, std::uint32_t longest) {
    std::mt19937 random(4);
    const TileMap tiles = with_walls(open_map(4096, 4096, 16), percent, longest, random);
    const double start = now_us();
    const PreparedMap world(tiles);
    const double prepare_us = now_us() - start;

    Pathfinder pathfinder;
    const Cell from = world.map.nearest_reachable(world.map.spawns()[0], {0, 9000});
    Route route{.waypoints = {from}, .is_partial = true};
    int legs = 0;
    double cost = 0;
    double slowest_us = 0;
    for (; route.is_partial; ++legs) {
        const Cell at = route.waypoints.back();
        slowest_us =
            std::max(slowest_us, time_us([&] { pathfinder.find(world.map, at, {65'535, 50'000}, route); }));
        cost += static_cast<double>(route.cost);
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    const Cell end = route.waypoints.back();
    fmt::print(
        "{:>2}% walls of up to {:>2} tiles: prepared in {:.1f} s, {} MiB, peak {} MiB; "
        "to {},{} in {} legs, slowest {:.0f} µs, detour {:.1f}%\n",
        percent, longest, prepare_us / 1e6, world.image.size() >> 20, usage.ru_maxrss >> 10, end.x, end.y,
        legs, slowest_us, 100 * (cost / open_cost(point_of(from), point_of(end)) - 1));
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    const std::string argument = argc > 1 ? argv[1] : "";
    if (argument == "--huge") {
        for (const auto& [percent, longest] : {std::pair{1, 40}, {1, 1}, {10, 40}, {5, 1}, {20, 1}}) {
            ringside::bench::walk_huge_world(percent, longest);
        }
    } else {
        ringside::bench::compare_all(argument);
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "path_bench: {}\n", error.what());
    return 1;
}
