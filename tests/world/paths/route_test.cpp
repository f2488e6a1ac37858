#include <gtest/gtest.h>

#include <set>

#include "world/paths/image.h"
#include "world/paths/made_maps.h"
#include "world/paths/reference.h"

namespace ringside {

void PrintTo(Cell cell, std::ostream* out) { *out << cell.x << ',' << cell.y; }

namespace test {
namespace {

constexpr std::uint32_t unlimited = 0xffffffff;

/// A map, with the reference to check its routes against.
struct World : PreparedMap {
    explicit World(const TileMap& tiles, unsigned unit = 2)
        : PreparedMap(tiles, unit), reference(tiles, unit) {}

    Route find(Cell from, Cell target, std::uint32_t budget = Pathfinder::move_budget) {
        Route route;
        pathfinder.find(map, from, target, route, budget);
        EXPECT_EQ(route.waypoints.front(), from);
        EXPECT_EQ(reference.fault_in(route), "");
        EXPECT_LE(route.work, budget);
        return route;
    }

    /// Goes on from the end of each partial route, and returns how many there were.
    std::size_t walk(Cell from, Cell target, std::uint32_t budget) {
        const Cell goal = map.nearest_reachable(from, target);
        std::set<std::pair<int, int>> stops;
        for (Route route; (route = find(from, target, budget)).is_partial;) {
            from = route.waypoints.back();
            if (!stops.emplace(from.x, from.y).second) {
                ADD_FAILURE() << "The walk goes in circles";
                break;
            }
        }
        EXPECT_EQ(find(from, target, budget).waypoints.back(), goal);
        return stops.size();
    }

    /// Some targets are off the map.
    void expect_shortest_routes(Cell from, int count, std::mt19937& random) {
        reference.start_at(from);
        for (int query = 0; query < count && !testing::Test::HasFailure(); ++query) {
            const Cell target{static_cast<std::uint16_t>(below(map.width() + 3, random)),
                              static_cast<std::uint16_t>(below(map.height() + 3, random))};
            EXPECT_EQ(map.fits(target), reference.fits(target.x, target.y));
            const Route route = find(from, target, unlimited);
            EXPECT_FALSE(route.is_partial);
            EXPECT_EQ(route.waypoints.back(), reference.nearest_reachable(target));
            EXPECT_EQ(route.cost, reference.cost_to(route.waypoints.back()));
        }
    }

    /// Makes it like a map with too many corners for a graph.
    void drop_graph() {
        reinterpret_cast<Map::Image*>(image.data())
            ->parts[static_cast<std::size_t>(paths::Part::corners)]
            .size = 0;
    }

    Reference reference;
    Pathfinder pathfinder;
};

TEST(Route, OneCellGapLetsOnlyTheSmallFootprintThrough) {
    const TileMap tiles = drawn_map({"...#...", ".......", "...#..."});
    EXPECT_EQ(World(tiles, 1).find({0, 1}, {5, 1}).waypoints.back(), (Cell{5, 1}));
    EXPECT_EQ(World(tiles, 2).find({0, 1}, {5, 1}).waypoints.back(), (Cell{1, 1}));
}

TEST(Route, CutsNoCorner) {
    EXPECT_EQ(World(drawn_map({".#", ".."}), 1).find({0, 0}, {1, 1}).cost, 2 * straight_cost);
    EXPECT_EQ(World(drawn_map({".#", "#."}), 1).find({0, 0}, {1, 1}).waypoints.size(), 1U);
}

TEST(Route, StaysAtAStartWhereNoPlayerFits) {
    World world(drawn_map({"#...", "...."}));
    EXPECT_EQ(world.find({0, 0}, {2, 0}).waypoints.size(), 1U);
    EXPECT_EQ(world.find({900, 0}, {2, 0}).waypoints.size(), 1U);
}

TEST(Route, ReachesTheFarEdgesOfTheLargestMap) {
    const TileMap tiles = drawn_map({".#..", ".#..", ".#..", "...."}, 16'384);
    EXPECT_EQ(World(tiles, 1).find({0, 0}, {65'535, 65'535}).waypoints.back(), (Cell{65'535, 65'535}));
    EXPECT_EQ(World(tiles, 2).find({0, 0}, {65'535, 65'535}).waypoints.back(), (Cell{65'534, 65'534}));
    EXPECT_EQ(World(tiles, 2).find({65'534, 0}, {0, 0}).waypoints.back(), (Cell{0, 0}));
}

TEST(Route, RunsTheLengthOfTheWidestAndTallestMaps) {
    TileMap wide = open_map(65'536, 4);
    TileMap tall = open_map(4, 65'536);
    wide.blocked[65'530] = tall.blocked[std::size_t{4} * 65'530] = true;
    const std::uint64_t cost = 65'532 * straight_cost + 2 * diagonal_cost;
    EXPECT_EQ(World(wide).find({0, 0}, {65'535, 0}, unlimited).cost, cost);
    EXPECT_EQ(World(tall).find({0, 0}, {0, 65'535}, unlimited).cost, cost);
}

TEST(Route, CostBeyond32BitsIsStillTheLeast) {
    TileMap tiles = open_map(127, 127, 512);
    for (std::uint32_t y = 0; y < 127; ++y) {
        for (std::uint32_t x = 0; x < 127; ++x)
            tiles.blocked[y * 127 + x] = y % 2 == 1 && x != (y % 4 == 1 ? 126 : 0);
    }
    World world(tiles);
    const Route there = world.find({0, 0}, {0, 65'000}, unlimited);
    EXPECT_GT(there.cost, std::uint64_t{1} << 32);
    EXPECT_FALSE(there.is_partial);
    world.drop_graph();
    EXPECT_EQ(world.find({0, 65'000}, {0, 0}, unlimited).cost, there.cost);
}

TEST(Route, DoesNotDependOnEarlierSearches) {
    std::mt19937 random(2);
    World plain(with_walls(open_map(90, 90, 2), 20, 4, random));
    World scanned(with_walls(open_map(200, 200, 2), 20, 4, random));
    scanned.drop_graph();
    Pathfinder shared;
    for (int query = 0; query < 200; ++query) {
        const Map& map = query % 2 == 0 ? plain.map : scanned.map;
        const Cell from = map.spawns()[random() % map.spawns().size()];
        const Cell target = any_cell(map, random);
        const std::uint32_t budget = below(20'000, random);
        Route used;
        Route fresh;
        shared.find(map, from, target, used, budget);
        Pathfinder().find(map, from, target, fresh, budget);
        ASSERT_EQ(used.waypoints, fresh.waypoints);
        ASSERT_EQ(used.work, fresh.work);
    }
}

// Clients must get the server's routes. If this fails on one platform, that is a fault; if it fails on all
// after a change, raise `algorithm_version` and record the new digest.
TEST(Route, StaysTheSameWithinAVersionOfTheAlgorithm) {
    std::mt19937 random(5);
    World world(with_walls(open_map(120, 120, 3), 20, 6, random));
    std::uint64_t digest = paths::algorithm_version;
    for (int query = 0; query < 400; ++query) {
        if (query == 200) world.drop_graph();
        const Cell from = world.map.nearest_reachable(world.map.spawns()[0], any_cell(world.map, random));
        const Cell target = any_cell(world.map, random);
        for (const Cell cell : world.find(from, target, 10U << query % 12).waypoints) {
            digest = digest * 1'000'003 + (std::uint64_t{cell.x} << 16 | cell.y);
        }
    }
    EXPECT_EQ(digest, 0x9d2d7059e19ec52eU);
}

TEST(PartialRoute, LegsLeadThroughALargeMaze) {
    std::mt19937 random(3);
    World world(maze(1024, 1, random), 1);
    EXPECT_GT(world.walk({0, 0}, {1022, 1022}, Pathfinder::move_budget), 0U);
}

TEST(PartialRoute, LegsLeadAcrossAWorldOfTheLargestSize) {
    std::mt19937 random(4);
    World world(with_walls(open_map(1024, 1024, 64), 15, 1, random));
    const Cell from = world.map.nearest_reachable(world.map.spawns()[0], {0, 0});
    EXPECT_GT(world.walk(from, {65'535, 65'535}, Pathfinder::move_budget), 0U);
}

/// By footprint and cells per tile.
class RouteProperty : public testing::TestWithParam<std::tuple<unsigned, unsigned>> {
protected:
    static constexpr unsigned seeds = 150;

    static World random_world(std::uint32_t longest_side, std::mt19937& random) {
        const auto [unit, cells_per_tile] = GetParam();
        const std::uint32_t width = 1 + below(longest_side / cells_per_tile, random);
        const std::uint32_t height = 1 + below(longest_side / cells_per_tile, random);
        const std::uint32_t percent = below(1 + below(60, random), random);
        const std::uint32_t longest = below(2, random) == 0 ? 1 : 12;
        return World(with_walls(open_map(width, height, cells_per_tile), percent, longest, random), unit);
    }

    static Cell random_start(const Map& map, std::mt19937& random) {
        const Cell cell = any_cell(map, random);
        return map.fits(cell) ? cell : map.nearest_reachable(map.spawns()[0], cell);
    }
};

TEST_P(RouteProperty, EndsAtTheNearestReachableCellAtTheCostDijkstraFinds) {
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        World world = random_world(140, random);
        if (world.map.spawns().empty()) continue;
        world.expect_shortest_routes(random_start(world.map, random), 40, random);
        world.drop_graph();
        world.expect_shortest_routes(random_start(world.map, random), 40, random);
    }
}

TEST_P(RouteProperty, PartialRoutesArriveOnAnyBudget) {
    std::size_t partial_routes = 0;
    for (unsigned seed = 0; seed < seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        World world = random_world(240, random);
        if (world.map.spawns().empty()) continue;
        if (seed % 2 == 0) world.drop_graph();
        for (const std::uint32_t budget : {0, 60, 300, 1500}) {
            const Cell from = random_start(world.map, random);
            partial_routes += world.walk(from, any_cell(world.map, random), budget);
        }
    }
    EXPECT_GT(partial_routes, seeds);
}

INSTANTIATE_TEST_SUITE_P(, RouteProperty,
                         testing::Combine(testing::Values(1U, 2U), testing::Values(1U, 2U, 3U, 4U, 7U)));

}  // namespace
}  // namespace test
}  // namespace ringside
