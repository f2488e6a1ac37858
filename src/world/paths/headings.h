#pragma once

#include "world/paths/geometry.h"

namespace ringside::paths {

/// From 0 to 15: twice a direction, or the odd number between two for a walk that mixes them.
using Heading = unsigned;
/// A bit for each heading.
using Headings = std::uint16_t;

inline constexpr Headings all_headings = 0xffff;

constexpr bool has(Headings headings, Heading heading) { return (headings >> heading % 16 & 1) != 0; }

/// What the walls around a cell allow.
struct Surroundings {
    /// A bit for each direction in which a player can step.
    std::uint8_t open = 0;
    /// A bit for each diagonal (direction / 2) that is a wall between two free cells.
    std::uint8_t corners = 0;

    [[nodiscard]] bool can_step(unsigned direction) const { return (open >> direction & 1) != 0; }
};

/// By `Grid::walls_around`.
inline constexpr auto surroundings_by_walls = [] {
    std::array<Surroundings, 512> table{};
    for (unsigned walls = 0; walls < table.size(); ++walls) {
        const auto is_free = [&](unsigned direction) {
            return (walls >> (4 + steps[direction % 8].x + 3 * steps[direction % 8].y) & 1) == 0;
        };
        for (unsigned direction = 0; direction < 8; ++direction) {
            if (direction % 2 == 1 && !(is_free(direction - 1) && is_free(direction + 1))) continue;
            if (is_free(direction)) {
                table[walls].open |= static_cast<std::uint8_t>(1 << direction);
            } else if (direction % 2 == 1) {
                table[walls].corners |= static_cast<std::uint8_t>(1 << direction / 2);
            }
        }
    }
    return table;
}();

/// Whether a shortest route can step in direction `in` and then `out`. It turns by 45 degrees at most, or by
/// 90 around a corner.
constexpr bool is_taut(unsigned corners, unsigned in, unsigned out) {
    const unsigned turn = (out - in) % 8;
    if (turn <= 1 || turn == 7) return true;
    if (in % 2 == 1 || (turn != 2 && turn != 6)) return false;
    const unsigned inside = (turn == 2 ? out + 1 : out + 7) % 8;
    return (corners >> inside / 2 & 1) != 0;
}

/// By `Surroundings::corners` and the heading of arrival, those in which a shortest route can leave. The
/// steps between two neighbouring corners can be taken in any order, so every pair of them must be taut.
inline constexpr auto onward_headings = [] {
    std::array<std::array<Headings, 16>, 16> table{};
    for (unsigned corners = 0; corners < 16; ++corners) {
        for (Heading in = 0; in < 16; ++in) {
            for (Heading out = 0; out < 16; ++out) {
                const auto can_follow = [&](unsigned last) {
                    return is_taut(corners, last, out / 2) && is_taut(corners, last, (out + 1) / 2);
                };
                if (can_follow(in / 2) && can_follow((in + 1) / 2)) {
                    table[corners][in] |= static_cast<Headings>(1 << out);
                }
            }
        }
    }
    return table;
}();

}  // namespace ringside::paths
