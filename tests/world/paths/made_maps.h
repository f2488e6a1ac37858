#pragma once

#include <array>
#include <random>
#include <string_view>

#include "world/paths/tile_map.h"

/// Maps for tests and benchmarks. They take raw numbers from the generator, so a seed gives the same map with
/// every standard library.
namespace ringside::test {

struct PreparedMap {
    explicit PreparedMap(const TileMap& tiles, unsigned unit = 2)
        : image(prepare_map(tiles, unit)), map(Map::view(image).value()) {}
    PreparedMap(const PreparedMap&) = delete;
    PreparedMap& operator=(const PreparedMap&) = delete;

    Buffer image;
    Map map;
};

inline std::uint32_t below(std::uint32_t limit, std::mt19937& random) {
    return static_cast<std::uint32_t>(random() % limit);
}

inline Cell any_cell(const Map& map, std::mt19937& random) {
    return {static_cast<std::uint16_t>(below(map.width(), random)),
            static_cast<std::uint16_t>(below(map.height(), random))};
}

inline TileMap open_map(std::uint32_t width, std::uint32_t height, std::uint32_t cells_per_tile = 1) {
    return {width, height, cells_per_tile, std::vector<bool>(std::size_t{width} * height)};
}

/// '#' is a wall.
inline TileMap drawn_map(std::initializer_list<std::string_view> rows, std::uint32_t cells_per_tile = 1) {
    TileMap tiles{static_cast<std::uint32_t>(rows.begin()->size()), static_cast<std::uint32_t>(rows.size()),
                  cells_per_tile};
    for (const std::string_view row : rows) {
        for (const char tile : row) tiles.blocked.push_back(tile == '#');
    }
    return tiles;
}

/// Adds straight walls of up to `longest` tiles, about `percent` of the map in all.
inline TileMap with_walls(TileMap tiles, std::uint32_t percent, std::uint32_t longest, std::mt19937& random) {
    for (std::uint64_t left = std::uint64_t{tiles.width} * tiles.height * percent / 100; left > 0;) {
        std::uint32_t x = below(tiles.width, random);
        std::uint32_t y = below(tiles.height, random);
        std::uint32_t& along = below(2, random) == 0 ? x : y;
        for (auto length = 1 + below(longest, random);
             length > 0 && left > 0 && x < tiles.width && y < tiles.height; --length, --left, ++along) {
            tiles.blocked[y * tiles.width + x] = true;
        }
    }
    return tiles;
}

/// Winding corridors `corridor` tiles wide, with one way between any two places.
inline TileMap maze(std::uint32_t side, std::uint32_t corridor, std::mt19937& random) {
    TileMap tiles = open_map(side, side);
    tiles.blocked.flip();
    const std::uint32_t pitch = corridor + 1;
    const std::uint32_t rooms = (side + 1) / pitch;
    using Room = std::array<std::uint32_t, 2>;
    for (std::vector<Room> trail{{0, 0}}; !trail.empty();) {
        const auto [x, y] = trail.back();
        std::vector<Room> closed;
        for (const Room room : {Room{x + 1, y}, Room{x - 1, y}, Room{x, y + 1}, Room{x, y - 1}}) {
            if (room[0] < rooms && room[1] < rooms &&
                tiles.blocked[(std::size_t{room[1]} * side + room[0]) * pitch]) {
                closed.push_back(room);
            }
        }
        if (closed.empty()) {
            trail.pop_back();
            continue;
        }
        const Room next = closed[random() % closed.size()];
        for (auto row = std::min(y, next[1]) * pitch; row < std::max(y, next[1]) * pitch + corridor; ++row) {
            for (auto column = std::min(x, next[0]) * pitch; column < std::max(x, next[0]) * pitch + corridor;
                 ++column) {
                tiles.blocked[row * side + column] = false;
            }
        }
        trail.push_back(next);
    }
    return tiles;
}

}  // namespace ringside::test
