#include "world/maps/map_file.h"

#include "world/maps/moving_ai.h"
#include "world/maps/reading.h"
#include "world/maps/tiled.h"

namespace ringside {
namespace {

using namespace maps;

TileMap parse_owned(std::string content, const MapOptions& options) {
    const std::string_view text = without_mark(content);
    const std::string_view start = trimmed(text);
    if (start.empty()) refuse("the file is empty");
    if (start.front() == '<') return parse_tmx(content, options);
    if (start.front() == '{') return parse_tmj(text, options);
    return parse_moving_ai(text, options.cells_per_tile);
}

}  // namespace

TileMap parse_map(std::string_view content, const MapOptions& options) {
    require_file_size(content.size());
    return parse_owned(std::string{content}, options);
}

TileMap read_map(const std::filesystem::path& file, const MapOptions& options) {
    return reading(file.string(), [&] { return parse_owned(read_file(file), options); });
}

}  // namespace ringside
