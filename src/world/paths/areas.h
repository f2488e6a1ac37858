#pragma once

#include "world/paths/grid.h"

namespace ringside::paths {

/// Free tiles side by side, between two walls.
struct Run {
    std::uint16_t first = 0;
    std::uint16_t last = 0;
};

/// Free tiles that a player can walk between, as runs sorted by row and then column.
struct Area {
    std::uint16_t top = 0;
    std::uint16_t bottom = 0;
    /// Where `row_starts` has its top row.
    std::uint32_t first_row = 0;
};

/// What can be reached from where. Area 0 stands for all the others together.
struct Areas {
    /// 0 for a wall.
    std::span<const std::uint32_t> of_tile;
    std::span<const Area> areas;
    /// For each row of each area, its first run. One extra entry marks the end.
    std::span<const std::uint32_t> row_starts;
    std::span<const Run> runs;

    /// A player fits at `cell`.
    [[nodiscard]] std::uint32_t at(const Grid& grid, Point cell) const {
        return of_tile[grid.index_of(grid.tile_of(cell))];
    }

    [[nodiscard]] std::span<const Run> row(const Area& area, std::int32_t y) const {
        const std::uint32_t index = area.first_row + y - area.top;
        return runs.subspan(row_starts[index], row_starts[index + 1] - row_starts[index]);
    }

    /// The cell of `area` nearest to `target`; among equals the highest, then the leftmost. It takes at most
    /// a binary search for each row of tiles.
    [[nodiscard]] Point nearest(const Grid& grid, std::uint32_t area, Point target) const;
};

struct AreaTables {
    explicit AreaTables(const Grid& grid);

    [[nodiscard]] Areas view() const { return {of_tile, areas, row_starts, runs}; }

    std::vector<std::uint32_t> of_tile;
    std::vector<Area> areas;
    std::vector<std::uint32_t> row_starts;
    std::vector<Run> runs;
    /// The area with the most tiles, or 0 if there is none.
    std::uint32_t largest = 0;
};

}  // namespace ringside::paths
