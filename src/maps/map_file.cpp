#include "maps/map_file.h"

#include "maps/moving_ai.h"
#include "maps/reading.h"

namespace ringside {

TileMap parse_map(std::string_view content, const MapOptions& options) {
    return maps::parse_moving_ai(maps::without_mark(content), options.cells_per_tile);
}

TileMap read_map(const std::filesystem::path& file, const MapOptions& options) {
    return maps::reading(file.string(), [&] { return parse_map(maps::read_file(file), options); });
}

}  // namespace ringside
