#pragma once

#include <filesystem>
#include <string>

#include "world/paths/tile_map.h"

/// Reads Moving AI `.map` and Tiled `.tmx` and `.tmj` files. A map that cannot be used throws a Failure that
/// gives the reason.
namespace ringside {

struct MapOptions {
    /// Empty: the layer named "collision", or else the only tile layer.
    std::string collision_layer;
    /// Empty: the object layer named "spawns", if there is one.
    std::string spawn_layer;
    std::uint32_t cells_per_tile = 1;
};

/// The format is detected from the content.
TileMap parse_map(std::string_view content, const MapOptions& options);

/// A Failure also names the file.
TileMap read_map(const std::filesystem::path& file, const MapOptions& options);

}  // namespace ringside
