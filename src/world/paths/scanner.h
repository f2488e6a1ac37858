#pragma once

#include <bit>

#include "world/paths/grid.h"
#include "world/paths/headings.h"

namespace ringside::paths {

/// Counts the work of a search, in units of about one look at the walls.
struct Budget {
    std::uint64_t limit = 0;
    std::uint64_t spent = 0;

    [[nodiscard]] bool is_spent() const { return spent > limit; }
};

/// Looks along the lines of a grid for corners: the cells diagonally next to the tip of a wall, which are the
/// only ones where a shortest route has to turn. Its cost grows with the tiles it crosses, not the cells.
class Scanner {
public:
    Scanner(const Grid& grid, Budget& budget)
        : grid_(grid),
          budget_(budget),
          side_(grid.shape().cells_per_tile),
          overhang_(grid.shape().overhang),
          last_{grid.shape().columns * side_ - 1 - overhang_, grid.shape().rows * side_ - 1 - overhang_} {}

    [[nodiscard]] Surroundings around(Point cell) const {
        return surroundings_by_walls[grid_.walls_around(cell)];
    }

    /// Calls `visit(corner, heading)` for the neighbours of `from`: the corners that every mix of two
    /// directions leads to, past no wall and no other corner. It stops short when the budget is spent.
    template <class Visit>
    void for_each_neighbour(Point from, Headings headings, Visit visit) {
        // How far each straight line is clear. Lines parallel to it need not look any further.
        std::array<std::int32_t, 4> clear{};
        for (unsigned turn = 0; turn < 4; ++turn) {
            const Heading heading = 4 * turn;
            if (!has(headings, heading + 15) && !has(headings, heading) && !has(headings, heading + 1))
                continue;
            const Sighting seen = look(from, turn, max_map_side);
            if (seen.is_corner && has(headings, heading))
                visit(from + steps[heading / 2] * (seen.clear + 1), heading);
            clear[turn] = seen.clear;
        }
        const Surroundings here = around(from);
        for (unsigned turn = 0; turn < 4; ++turn) {
            const Heading diagonal = 4 * turn + 2;
            if (!here.can_step(diagonal / 2) || (headings >> (diagonal - 1) & 7) == 0) continue;
            sweep(from, turn,
                  {has(headings, diagonal - 1) ? clear[turn] : 0,
                   has(headings, diagonal + 1) ? clear[(turn + 1) % 4] : 0},
                  visit);
        }
    }

    /// Whether nothing blocks a straight or diagonal leg.
    bool can_walk(Point from, Point to) {
        const Point step = step_towards(from, to);
        const auto direction = static_cast<unsigned>(std::ranges::find(steps, step) - steps.begin());
        for (std::int32_t left = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y)); left > 0;) {
            ++budget_.spent;
            if (!around(from).can_step(direction)) return false;
            const std::int32_t length = stride(from, step);
            from = from + step * length;
            left -= length;
        }
        return true;
    }

private:
    struct Sighting {
        /// The number of free cells ahead that are not corners.
        std::int32_t clear = 0;
        /// The next cell is a corner, rather than a wall or beyond the limit.
        bool is_corner = false;
    };

    [[gnu::always_inline]] Sighting look(Point from, unsigned turn, std::int32_t limit) {
        // With constants, tiles of one cell need much less arithmetic.
        return side_ == 1 ? look(from, turn, limit, 1, 0) : look(from, turn, limit, side_, overhang_);
    }

    /// Along a line, a corner shows as a change in one of the two lines beside it.
    [[gnu::always_inline]] Sighting look(Point from, unsigned turn, std::int32_t limit, std::int32_t side,
                                         std::int32_t overhang) {
        const auto tile_of = [&](std::int32_t cell) { return side == 1 ? cell : grid_.tile_of(cell); };
        const std::int32_t across = turn % 2 == 0 ? from.y : from.x;
        const std::int32_t along = std::array{from.x, from.y, last_.x - from.x, last_.y - from.y}[turn];
        // From the last cell on which a player is within a tile, to the first on the next tile.
        const std::int32_t gap = 1 + overhang;
        for (std::int32_t tile = tile_of(along);; tile += Grid::window_tiles - 1) {
            ++budget_.spent;
            const auto window = [&](std::int32_t cell) { return grid_.window(turn, tile_of(cell), tile); };
            const std::uint64_t left = window(across - 1);
            const std::uint64_t right = window(across + gap);
            // Bit 0 of these three is the next tile.
            const std::uint64_t walls = (window(across) | window(across + overhang)) >> 1;
            const std::uint64_t ending = (left & ~(left >> 1)) | (right & ~(right >> 1));
            std::uint64_t starting = (~left & left >> 1) | (~right & right >> 1);
            if ((tile + 1) * side - gap <= along) starting &= ~std::uint64_t{1};

            const int bit =
                std::countr_zero(walls | ending | starting | std::uint64_t{1} << (Grid::window_tiles - 1));
            const std::int32_t before = (tile + 1 + bit) * side - gap - along;
            if (bit == Grid::window_tiles - 1) {
                if (before > limit) return {limit, false};
                continue;
            }
            const bool is_wall = (walls >> bit & 1) != 0;
            const std::int32_t clear = before + (is_wall ? 0 : (starting >> bit & 1) != 0 ? -1 : overhang);
            return {std::min(clear, limit), !is_wall && clear < limit};
        }
    }

    /// Walks the diagonal after `turn`, and looks along the straight line on either side as far as its limit.
    template <class Visit>
    void sweep(Point at, unsigned turn, std::array<std::int32_t, 2> limits, Visit& visit) {
        const Heading diagonal = 4 * turn + 2;
        const Point step = steps[diagonal / 2];
        while (!budget_.is_spent()) {
            ++budget_.spent;
            at = at + step * stride(at, step);
            const Surroundings here = around(at);
            if (here.corners != 0) return visit(at, diagonal);
#pragma GCC unroll 2
            for (unsigned side = 0; side < 2; ++side) {
                const unsigned line = (turn + side) % 4;
                if (limits[side] == 0 || !is_near_tile_edge(line % 2 == 0 ? at.y : at.x)) continue;
                const Sighting seen = look(at, line, limits[side]);
                if (seen.is_corner)
                    visit(at + steps[std::size_t{2} * line] * (seen.clear + 1), diagonal - 1 + 2 * side);
                limits[side] = seen.clear;
            }
            if (!here.can_step(diagonal / 2)) return;
        }
    }

    /// Any other line has no corners, and the same walls as those beside it.
    [[nodiscard]] bool is_near_tile_edge(std::int32_t cell) const {
        if (side_ == 1) return true;
        const std::int32_t offset = cell - grid_.tile_of(cell) * side_;
        return offset == 0 || offset >= side_ - 1 - overhang_;
    }

    /// The number of steps to the next line that is near a tile's edge. If the first is free, all are.
    [[nodiscard]] std::int32_t stride(Point from, Point step) const {
        if (side_ == 1) return 1;
        const auto along = [&](std::int32_t cell, std::int32_t sign) {
            const std::int32_t offset = cell - grid_.tile_of(cell) * side_;
            const std::int32_t last = side_ - 1 - overhang_;
            return sign == 0 ? side_ : offset > last ? 1 : std::max(1, sign > 0 ? last - offset : offset);
        };
        return std::min(along(from.x, step.x), along(from.y, step.y));
    }

    const Grid& grid_;
    Budget& budget_;
    std::int32_t side_;
    std::int32_t overhang_;
    /// The last cell on which a player is within the map.
    Point last_;
};

}  // namespace ringside::paths
