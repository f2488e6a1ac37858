#include "world/paths/grid.h"

namespace ringside::paths {
namespace {

/// With a border at each end, and a spare word so that 64 bits can be read from any tile on.
std::int32_t words_for(std::int32_t tiles) { return (tiles + 2 + 63) / 64 + 1; }

/// The index of the first word of line 0 for each turn, then the number of words in all.
std::array<std::int32_t, 5> layout_of(const GridShape& shape) {
    std::array<std::int32_t, 5> first{};
    for (unsigned turn = 0; turn < 4; ++turn) {
        const std::int32_t words = words_for(turn % 2 == 0 ? shape.columns : shape.rows);
        first[turn] = first[4] + words;
        first[4] += words * ((turn % 2 == 0 ? shape.rows : shape.columns) + 2);
    }
    return first;
}

}  // namespace

GridShape Grid::shape_of(const TileMap& tiles, unsigned unit) {
    return {.columns = static_cast<std::int32_t>(tiles.width),
            .rows = static_cast<std::int32_t>(tiles.height),
            .cells_per_tile = static_cast<std::int32_t>(tiles.cells_per_tile),
            .overhang = unit == 2 && tiles.cells_per_tile > 1 ? 1 : 0,
            .reciprocal = ((std::int64_t{1} << 40) + tiles.cells_per_tile - 1) / tiles.cells_per_tile};
}

std::vector<std::uint64_t> Grid::walls_of(const TileMap& tiles, unsigned unit) {
    const GridShape shape = shape_of(tiles, unit);
    const auto first = layout_of(shape);
    const std::array words{words_for(shape.columns), words_for(shape.rows)};
    std::vector<std::uint64_t> walls(first[4], ~std::uint64_t{0});
    const auto clear = [&](unsigned turn, std::int32_t line, std::uint32_t bit) {
        walls[first[turn] + line * words[turn % 2] + bit / 64] &= ~(std::uint64_t{1} << bit % 64);
    };
    const auto is_blocked = [&](std::int32_t x, std::int32_t y) {
        return tiles.blocked[y * shape.columns + x];
    };

    const std::int32_t thicken = unit == 2 && shape.cells_per_tile == 1 ? 1 : 0;
    for (std::int32_t y = 0; y < shape.rows - thicken; ++y) {
        for (std::int32_t x = 0; x < shape.columns - thicken; ++x) {
            if (is_blocked(x, y)) continue;
            if (thicken && (is_blocked(x + 1, y) || is_blocked(x, y + 1) || is_blocked(x + 1, y + 1)))
                continue;
            clear(0, y, x + 1);
            clear(1, x, y + 1);
            clear(2, y, shape.columns - x);
            clear(3, x, shape.rows - y);
        }
    }
    return walls;
}

Grid::Grid(const GridShape& shape, std::span<const std::uint64_t> walls)
    : shape_(shape), words_in_line_{words_for(shape.columns), words_for(shape.rows)} {
    const auto first = layout_of(shape);
    for (unsigned turn = 0; turn < 4; ++turn) first_line_[turn] = &walls[first[turn]];
}

unsigned Grid::walls_around_in_tiles(Point cell) const {
    const std::int32_t left = tile_of(cell.x - 1);
    const auto covered = [&](std::int32_t x) {
        return 1U << (tile_of(x) - left) | 1U << (tile_of(x + shape_.overhang) - left);
    };
    const std::array columns{covered(cell.x - 1), covered(cell.x), covered(cell.x + 1)};
    unsigned walls = 0;
    for (std::int32_t y = cell.y + 1; y >= cell.y - 1; --y) {
        const std::uint64_t row = window(0, tile_of(y), left) | window(0, tile_of(y + shape_.overhang), left);
        walls = walls << 3 | ((row & columns[0]) != 0) | ((row & columns[1]) != 0) << 1 |
                ((row & columns[2]) != 0) << 2;
    }
    return walls;
}

}  // namespace ringside::paths
