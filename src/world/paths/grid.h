#pragma once

#include "world/paths/geometry.h"
#include "world/paths/tile_map.h"

namespace ringside::paths {

struct GridShape {
    /// In tiles.
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    std::int32_t cells_per_tile = 1;
    /// How far a player reaches past its own cell. It is 0 where tiles are single cells: their walls are
    /// thickened instead, so that a player always fits on a free tile and can pass to the next.
    std::int32_t overhang = 0;
    /// 2^40 / cells_per_tile, rounded up, to divide by multiplying.
    std::int64_t reciprocal = 0;
};

/// Where a player fits. It keeps a bit for each tile, so its size does not depend on the cells in one.
class Grid {
public:
    static GridShape shape_of(const TileMap& tiles, unsigned unit);
    /// The walls, once for each straight direction, turned so that it runs along the bits of a line.
    static std::vector<std::uint64_t> walls_of(const TileMap& tiles, unsigned unit);

    Grid(const GridShape& shape, std::span<const std::uint64_t> walls);

    [[nodiscard]] const GridShape& shape() const { return shape_; }
    [[nodiscard]] std::uint32_t tile_count() const { return shape_.columns * shape_.rows; }
    [[nodiscard]] std::uint32_t index_of(Point tile) const { return tile.y * shape_.columns + tile.x; }
    /// From -1, which is off the map.
    [[nodiscard]] std::int32_t tile_of(std::int32_t cell) const {
        return static_cast<std::int32_t>(cell * shape_.reciprocal >> 40);
    }
    [[nodiscard]] Point tile_of(Point cell) const { return {tile_of(cell.x), tile_of(cell.y)}; }

    /// `tile` may be one off the map, where all is wall.
    [[nodiscard]] bool is_wall(Point tile) const {
        const auto bit = static_cast<std::uint32_t>(tile.x + 1);
        return (line(0, tile.y)[bit / 64] >> bit % 64 & 1) != 0;
    }

    /// `cell` is on the map, or next to a cell where a player fits.
    [[nodiscard]] bool fits(Point cell) const {
        if (shape_.cells_per_tile == 1) return !is_wall(cell);
        const Point first = tile_of(cell);
        const Point last = tile_of(cell + Point{shape_.overhang, shape_.overhang});
        if (is_wall(first)) return false;
        return first == last || !(is_wall(last) || is_wall({first.x, last.y}) || is_wall({last.x, first.y}));
    }

    /// A bit for each of the 3 by 3 cells around `cell`, row by row, set where no player fits. A player must
    /// fit at `cell`.
    [[nodiscard]] unsigned walls_around(Point cell) const {
        if (shape_.cells_per_tile > 1) return walls_around_in_tiles(cell);
        const auto row = [&](std::int32_t y) { return static_cast<unsigned>(window(0, y, cell.x - 1) & 7); };
        return row(cell.y - 1) | row(cell.y) << 3 | row(cell.y + 1) << 6;
    }

    /// A bit for each of the `window_tiles` from `first` on, counted in the direction of `turn`: 0 is east, 1
    /// south, 2 west, 3 north. `index` picks the row or column. Both may be one off the map.
    [[nodiscard]] std::uint64_t window(unsigned turn, std::int32_t index, std::int32_t first) const {
        const auto bit = static_cast<std::uint32_t>(first + 1);
        std::uint64_t bits = 0;
        std::memcpy(&bits, reinterpret_cast<const std::uint8_t*>(line(turn, index)) + bit / 8, sizeof bits);
        return bits >> bit % 8;
    }
    static constexpr std::int32_t window_tiles = 57;

private:
    [[nodiscard]] unsigned walls_around_in_tiles(Point cell) const;

    /// It starts with one bit of border.
    [[nodiscard]] const std::uint64_t* line(unsigned turn, std::int32_t index) const {
        return first_line_[turn] + static_cast<std::ptrdiff_t>(index) * words_in_line_[turn % 2];
    }

    GridShape shape_;
    std::array<const std::uint64_t*, 4> first_line_{};
    std::array<std::int32_t, 2> words_in_line_{};
};

}  // namespace ringside::paths
