#include "world/maps/moving_ai.h"

#include "world/maps/reading.h"

namespace ringside::maps {
namespace {

TileMap read_header(Lines& lines, std::uint32_t cells_per_tile) {
    std::optional<std::int64_t> width;
    std::optional<std::int64_t> height;
    for (bool is_first = true;; is_first = false) {
        const std::string_view line = lines.next();
        if (line.empty()) refuse("the file is truncated: it ends before the line \"map\"");
        if (equal_but_for_case(line, "map")) break;

        std::string_view value = line;
        const std::string_view key = take_word(value);
        if (equal_but_for_case(key, "type")) {
            if (!equal_but_for_case(value, "octile")) refuse("the type is {}, not octile", excerpt(value));
        } else if (equal_but_for_case(key, "width") || equal_but_for_case(key, "height")) {
            auto& side = equal_but_for_case(key, "width") ? width : height;
            side = parse_number<std::int64_t>(value);
            if (!side) refuse("line {}: {} needs a whole number", lines.number(), excerpt(line));
        } else if (is_first) {
            refuse("not a Moving AI .map, nor a Tiled .tmx or .tmj: it starts with {}", excerpt(line));
        } else {
            refuse("line {}: expected type, height, width or map, not {}", lines.number(), excerpt(line));
        }
    }
    if (!width || !height) refuse("the header has no {}", width ? "height" : "width");
    return open_ground(*width, *height, cells_per_tile);
}

/// Empty for a letter that is no terrain.
std::optional<bool> is_wall(char terrain) {
    switch (std::toupper(static_cast<unsigned char>(terrain))) {
        case '.':
        case 'G':
        case 'S': return false;
        case '@':
        case 'O':
        case 'T':
        case 'W': return true;
        default: return std::nullopt;
    }
}

}  // namespace

TileMap parse_moving_ai(std::string_view text, std::uint32_t cells_per_tile) {
    Lines lines{text};
    TileMap map = read_header(lines, cells_per_tile);
    auto tile = map.blocked.begin();
    for (std::uint32_t y = 0; y < map.height; ++y) {
        const std::string_view row = lines.next();
        if (row.size() < map.width && (row.empty() || Lines{lines}.next().empty())) {
            refuse("the file is truncated: it has {} whole rows of {}", y, map.height);
        }
        if (row.size() != map.width) {
            refuse("line {} has {} tiles, but the width is {}", lines.number(), row.size(), map.width);
        }
        for (const char& terrain : row) {
            const std::optional<bool> wall = is_wall(terrain);
            if (!wall) {
                refuse("line {}: {} is no terrain. Use . G S for ground, and @ O T W for walls",
                       lines.number(), excerpt({&terrain, 1}));
            }
            *tile++ = *wall;
        }
    }
    if (!lines.next().empty()) refuse("line {} is a row beyond the height of {}", lines.number(), map.height);
    return map;
}

}  // namespace ringside::maps
