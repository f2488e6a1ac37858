#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "world/maps/json_outline.h"
#include "world/maps/reading.h"
#include "world/maps/tiled.h"

namespace ringside::maps {
namespace {

using Json = nlohmann::json;

/// Null when it is absent.
const Json& member(const Json& node, const char* name) {
    static const Json absent;
    const auto found = node.find(name);
    return found == node.end() ? absent : *found;
}

template <class Number>
Number number(const Json& node, const char* name, Number absent = 0) {
    const Json& value = member(node, name);
    if (value.is_null()) return absent;
    if (!value.is_number()) refuse("\"{}\" must be a number", name);
    const auto real = value.get<double>();
    using Limits = std::numeric_limits<Number>;
    if (real < Limits::lowest() || real > Limits::max() || (Limits::is_integer && real != std::floor(real))) {
        refuse("\"{}\" cannot be {}", name, real);
    }
    return static_cast<Number>(real);
}

std::string_view text(const Json& node, const char* name) {
    const Json& value = member(node, name);
    if (value.is_null()) return {};
    if (!value.is_string()) refuse("\"{}\" must be a string", name);
    return value.get_ref<const std::string&>();
}

const Json& list(const Json& node, const char* name) {
    const Json& value = member(node, name);
    if (!value.is_null() && !value.is_array()) refuse("\"{}\" must be an array", name);
    return value;
}

Pixels pixels(const Json& node, const char* x, const char* y) {
    return {number<double>(node, x), number<double>(node, y)};
}

class TmjReader {
public:
    explicit TmjReader(const JsonOutline& outline) : outline_(outline) {}

    /// The result refers to the document and to this reader.
    const TiledMap& read(const Json& root) {
        require_orthogonal(text(root, "orientation"));
        map_.width = number<std::int32_t>(root, "width");
        map_.height = number<std::int32_t>(root, "height");
        map_.tile_size = pixels(root, "tilewidth", "tileheight");
        map_.is_infinite = member(root, "infinite") == true || member(root, "infinite") == 1;
        for (const Json& tileset : list(root, "tilesets")) {
            map_.tilesets.push_back(
                {number<std::uint32_t>(tileset, "firstgid"), text(tileset, "objectalignment")});
        }
        read_group(root, {});
        return map_;
    }

private:
    void read_group(const Json& group, const Place& parent) {
        for (const Json& node : list(group, "layers")) {
            const auto place = [&] {
                return map_.place_in(parent, text(node, "name"), pixels(node, "offsetx", "offsety"));
            };
            const std::string_view kind = text(node, "type");
            if (kind == "group") read_group(node, place());
            if (kind == "tilelayer") map_.tile_layers.push_back(read_tiles(node, place()));
            if (kind == "objectgroup") map_.object_layers.push_back(read_objects(node, place()));
        }
    }

    [[nodiscard]] Layer read_tiles(const Json& node, Place place) const {
        Layer layer{.place = std::move(place), .compression = text(node, "compression")};
        reading("layer " + excerpt(layer.place.path), [&] {
            for (const Json& chunk : list(node, "chunks")) {
                layer.chunks.push_back(
                    read_chunk(chunk, number<std::int32_t>(chunk, "x"), number<std::int32_t>(chunk, "y")));
            }
            const bool has_data = node.contains("data") || node.contains(JsonOutline::key);
            if (layer.chunks.empty() && (has_data || !map_.is_infinite)) {
                layer.chunks.push_back(read_chunk(node, 0, 0));
            }
        });
        return layer;
    }

    [[nodiscard]] Chunk read_chunk(const Json& node, std::int32_t x, std::int32_t y) const {
        Chunk chunk{x, y, number(node, "width", map_.width), number(node, "height", map_.height)};
        if (const auto index = number<std::uint32_t>(node, JsonOutline::key, UINT32_MAX);
            index < outline_.data.size()) {
            const std::string_view data = outline_.data[index];
            chunk.data = data.substr(1, data.size() - 2);
            chunk.is_base64 = data.starts_with('"');
        } else if (member(node, "data").is_string()) {
            chunk.data = text(node, "data");
            chunk.is_base64 = true;
        } else {
            refuse("\"data\" must be an array of tiles' ids, or base64");
        }
        return chunk;
    }

    static Layer read_objects(const Json& node, Place place) {
        Layer layer{.place = std::move(place)};
        for (const Json& object : list(node, "objects")) {
            if (!object.is_object())
                refuse("layer {}: \"objects\" must hold objects", excerpt(layer.place.path));
            layer.objects.push_back({.id = number<std::uint32_t>(object, "id"),
                                     .gid = number<std::uint32_t>(object, "gid"),
                                     .position = pixels(object, "x", "y"),
                                     .size = pixels(object, "width", "height"),
                                     .degrees = number<double>(object, "rotation")});
        }
        return layer;
    }

    const JsonOutline& outline_;
    TiledMap map_;
};

Json parse_outline(std::string_view outline) {
    try {
        return Json::parse(outline);
    } catch (const Json::parse_error& error) {
        // Its line and column would be the outline's, so the place is quoted instead.
        constexpr std::size_t context_bytes = 40;
        const std::size_t end = std::min(error.byte, outline.size());
        refuse("the JSON is damaged near {}", excerpt(outline.substr(end - std::min(end, context_bytes))));
    } catch (const Json::out_of_range&) {
        refuse("the JSON holds a number that is too large");
    }
}

}  // namespace

TileMap parse_tmj(std::string_view text, const MapOptions& options) {
    const JsonOutline outline = outline_of(text);
    return to_tile_map(TmjReader{outline}.read(parse_outline(outline.text)), options);
}

}  // namespace ringside::maps
