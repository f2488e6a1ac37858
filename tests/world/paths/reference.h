#pragma once

#include <string>

#include "world/paths/pathfinder.h"
#include "world/paths/tile_map.h"

namespace ringside::test {

/// The rules of walking, cell by cell, sharing no code with the pathfinder.
class Reference {
public:
    static constexpr std::uint64_t unreachable = ~std::uint64_t{0};

    Reference(TileMap tiles, unsigned unit);

    [[nodiscard]] bool fits(int x, int y) const;
    /// Empty if a player can walk the route, at the cost that it states.
    [[nodiscard]] std::string fault_in(const Route& route) const;

    /// Runs Dijkstra's search for the two functions below.
    void start_at(Cell from);
    [[nodiscard]] std::uint64_t cost_to(Cell cell) const { return costs_[cell.y * width_ + cell.x]; }
    [[nodiscard]] Cell nearest_reachable(Cell target) const;

private:
    [[nodiscard]] bool can_step(int x, int y, int dx, int dy) const;

    TileMap tiles_;
    int unit_;
    int width_;
    int height_;
    std::vector<std::uint64_t> costs_;
};

}  // namespace ringside::test
