#pragma once

#include <ringside/map.h>

#include <vector>

#include "base/bytes.h"

namespace ringside {

/// A map as its file describes it.
struct TileMap {
    /// In tiles. Times `cells_per_tile`, each is from 1 to `max_map_side`.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t cells_per_tile = 1;
    /// `width * height`, row by row.
    std::vector<bool> blocked;
    /// In cells.
    std::vector<Cell> spawns;
};

inline constexpr std::size_t max_map_tiles = std::size_t{4096} * 4096;
inline constexpr std::size_t max_spawns = 4096;

/// About a bit for each tile.
Buffer pack_tiles(const TileMap& tiles);
/// Empty for bytes that `pack_tiles` did not write, or that break a limit.
std::optional<TileMap> unpack_tiles(Bytes packed);

/// The image for `Map::view`. It holds no pointers, so processes can share it. `unit` is the side of a
/// player's footprint, 1 or 2.
///
/// A spawn point on which no player fits moves to the nearest cell where one does. A map with none gets some,
/// spread over its largest open area.
Buffer prepare_map(const TileMap& tiles, unsigned unit = 2);

}  // namespace ringside
