#pragma once

#include "world/maps/map_file.h"

namespace ringside::maps {

/// Such a map has no layers, so only `cells_per_tile` applies.
TileMap parse_moving_ai(std::string_view text, std::uint32_t cells_per_tile);

}  // namespace ringside::maps
