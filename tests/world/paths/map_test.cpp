#include <gtest/gtest.h>

#include <set>

#include "world/paths/made_maps.h"

namespace ringside::test {
namespace {

TileMap yard() {
    TileMap tiles = drawn_map({".....", ".##..", "....#"}, 2);
    tiles.spawns = {{0, 0}, {6, 1}};
    return tiles;
}

TEST(Map, PlayerFitsOnNeitherTheLastRowNorTheLastColumn) {
    for (const std::uint32_t cells_per_tile : {1, 2, 3}) {
        const PreparedMap open(open_map(6 / cells_per_tile, 6 / cells_per_tile, cells_per_tile));
        EXPECT_TRUE(open.map.fits({4, 4}));
        EXPECT_FALSE(open.map.fits({5, 0}));
        EXPECT_FALSE(open.map.fits({0, 5}));
        EXPECT_FALSE(open.map.is_blocked({5, 5}));
        EXPECT_TRUE(open.map.is_blocked({6, 0}));
    }
}

TEST(Map, CellBesideAWallIsNotBlockedThoughNoPlayerFits) {
    const PreparedMap prepared(drawn_map({"..#", "..."}));
    EXPECT_TRUE(prepared.map.is_blocked({2, 0}));
    EXPECT_FALSE(prepared.map.is_blocked({1, 0}));
    EXPECT_FALSE(prepared.map.fits({1, 0}));
}

TEST(Map, ClientPreparesTheSameImageFromThePackedMap) {
    const PreparedMap server(yard());
    EXPECT_EQ(prepare_map(unpack_tiles(server.map.packed()).value()), server.image);
}

TEST(Map, HashFollowsSizeWallsScaleAndFootprint) {
    TileMap walled = open_map(4, 6);
    walled.blocked.back() = true;
    const std::set<std::uint64_t> hashes{
        PreparedMap(open_map(4, 6)).map.hash(), PreparedMap(open_map(6, 4)).map.hash(),
        PreparedMap(open_map(4, 6, 2)).map.hash(), PreparedMap(open_map(4, 6), 1).map.hash(),
        PreparedMap(walled).map.hash()};
    EXPECT_EQ(hashes.size(), 5U);
}

TEST(Map, ViewRefusesWhatIsNotAWholeImage) {
    Buffer image = prepare_map(yard());
    EXPECT_FALSE(Map::view({}));
    EXPECT_FALSE(Map::view(Bytes(image).first(image.size() - 1)));
    EXPECT_FALSE(Map::view(Bytes(image).subspan(1)));
    image[0] ^= 1;
    EXPECT_FALSE(Map::view(image));
}

TEST(Map, SpawnPointInAWallMovesToTheNearestPlaceThatFits) {
    TileMap tiles = drawn_map({"..###..", "..###.."});
    tiles.spawns = {{0, 0}, {4, 1}, {60'000, 60'000}};
    const PreparedMap prepared(tiles);
    EXPECT_TRUE(std::ranges::equal(prepared.map.spawns(), std::array<Cell, 3>{{{0, 0}, {5, 0}, {5, 0}}}));
}

TEST(Map, MapWithNoSpawnPointsGetsSomeInItsLargestArea) {
    const PreparedMap prepared(drawn_map({".#...", ".#...", ".#..."}, 4));
    EXPECT_GE(prepared.map.spawns().size(), 20U);
    for (const Cell spawn : prepared.map.spawns()) EXPECT_TRUE(prepared.map.fits(spawn) && spawn.x >= 8);
    EXPECT_TRUE(PreparedMap(drawn_map({".#", ".."})).map.spawns().empty());
}

TEST(PackedTiles, WrongLengthIsRefused) {
    Buffer packed = pack_tiles(yard());
    for (std::size_t size = 0; size < packed.size(); ++size)
        EXPECT_FALSE(unpack_tiles(Bytes(packed).first(size)));
    packed.push_back(0);
    EXPECT_FALSE(unpack_tiles(packed));
}

TEST(PackedTiles, MapBeyondALimitIsRefused) {
    EXPECT_TRUE(unpack_tiles(pack_tiles(open_map(2, 1, 32'768))));
    EXPECT_FALSE(unpack_tiles(pack_tiles(open_map(2, 1, 32'769))));
    EXPECT_FALSE(unpack_tiles(pack_tiles(open_map(2, 2, 0x8000'0001))));
    EXPECT_FALSE(unpack_tiles(pack_tiles(open_map(2, 1, 0))));
    EXPECT_FALSE(unpack_tiles(pack_tiles(open_map(0, 1))));
    EXPECT_FALSE(unpack_tiles(pack_tiles(open_map(4097, 4096))));
    TileMap crowded = yard();
    crowded.spawns.resize(max_spawns + 1);
    EXPECT_FALSE(unpack_tiles(pack_tiles(crowded)));
}

TEST(PackedTiles, AnyFlippedBitIsRefusedOrGivesAUsableMap) {
    const Buffer original = pack_tiles(yard());
    for (std::size_t bit = 0; bit < original.size() * 8; ++bit) {
        Buffer packed = original;
        packed[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
        const auto tiles = unpack_tiles(packed);
        if (!tiles) continue;
        EXPECT_EQ(pack_tiles(*tiles), packed);
        const PreparedMap prepared(*tiles);
        for (const Cell spawn : prepared.map.spawns()) EXPECT_TRUE(prepared.map.fits(spawn));
    }
}

}  // namespace
}  // namespace ringside::test
