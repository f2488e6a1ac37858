#include "world/maps/tiled.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "world/maps/reading.h"

namespace ringside::maps {
namespace {

std::string list_of(const std::vector<const Layer*>& layers) {
    constexpr std::size_t max_listed = 32;
    std::string list;
    for (const Layer* layer : std::span{layers}.first(std::min(layers.size(), max_listed))) {
        list += (list.empty() ? "" : ", ") + excerpt(layer->place.path);
    }
    return layers.empty() ? "none" : list + (layers.size() > max_listed ? ", ..." : "");
}

template <class Test>
std::vector<const Layer*> layers_where(const std::vector<Layer>& layers, Test test) {
    std::vector<const Layer*> found;
    for (const Layer& layer : layers) {
        if (test(layer.place)) found.push_back(&layer);
    }
    return found;
}

std::string list_of(const std::vector<Layer>& layers) {
    return list_of(layers_where(layers, [](const Place&) { return true; }));
}

/// Null if there is none. A path wins over a name, and the same letter case over another.
const Layer* find_layer(const std::vector<Layer>& layers, std::string_view name) {
    for (const bool forgives_case : {false, true}) {
        for (const auto label : {&Place::path, &Place::name}) {
            const std::vector<const Layer*> found = layers_where(layers, [&](const Place& place) {
                return forgives_case ? equal_but_for_case(place.*label, name) : place.*label == name;
            });
            if (found.size() == 1) return found.front();
            if (found.size() > 1) {
                refuse("the layer {} is ambiguous: it could be {}. Name one exactly, or rename one",
                       excerpt(name), list_of(found));
            }
        }
    }
    return nullptr;
}

const Layer& collision_layer(const std::vector<Layer>& layers, std::string_view name) {
    if (const Layer* layer = find_layer(layers, name.empty() ? "collision" : name)) return *layer;
    if (!name.empty()) refuse("no such layer: {}. Tile layers: {}", excerpt(name), list_of(layers));
    if (layers.empty()) refuse("the map has no tile layer. Add one named \"collision\"");
    if (layers.size() == 1) return layers.front();
    refuse("no layer is named \"collision\". Choose one with --layer or collision_layer: {}",
           list_of(layers));
}

const Layer* spawn_layer(const std::vector<Layer>& layers, std::string_view name) {
    const Layer* layer = find_layer(layers, name.empty() ? "spawns" : name);
    if (layer != nullptr || name.empty()) return layer;
    refuse("no such layer: {}. Object layers: {}", excerpt(name), list_of(layers));
}

/// In tiles of the collision layer. `right` and `bottom` are just outside.
struct Bounds {
    std::int64_t left = INT64_MAX;
    std::int64_t top = INT64_MAX;
    std::int64_t right = INT64_MIN;
    std::int64_t bottom = INT64_MIN;
};

std::int64_t nearest_tiles(double pixels, double tile_size) {
    return std::llround(std::clamp<double>(pixels / tile_size, INT32_MIN, INT32_MAX));
}

/// An infinite map reaches as far as any layer is drawn, since ground may lie beyond the last wall.
Bounds bounds_of(const TiledMap& tiled, const Layer& walls) {
    const Bounds declared{0, 0, tiled.width, tiled.height};
    if (!tiled.is_infinite) return declared;

    Bounds bounds;
    for (const Layer& layer : tiled.tile_layers) {
        const std::int64_t x = nearest_tiles(layer.place.offset.x - walls.place.offset.x, tiled.tile_size.x);
        const std::int64_t y = nearest_tiles(layer.place.offset.y - walls.place.offset.y, tiled.tile_size.y);
        for (const Chunk& chunk : layer.chunks) {
            bounds.left = std::min(bounds.left, x + chunk.x);
            bounds.top = std::min(bounds.top, y + chunk.y);
            bounds.right = std::max(bounds.right, x + chunk.x + chunk.width);
            bounds.bottom = std::max(bounds.bottom, y + chunk.y + chunk.height);
        }
    }
    return bounds.left == INT64_MAX ? declared : bounds;
}

void add_walls(TileMap& map, const Layer& layer, const Bounds& bounds) {
    // Chunks may overlap, so the map's size alone does not bound the work.
    std::int64_t tiles_left = max_map_tiles;
    for (const Chunk& chunk : layer.chunks) {
        const std::int64_t left = chunk.x - bounds.left;
        const std::int64_t top = chunk.y - bounds.top;
        if (chunk.width < 1 || chunk.height < 1 || left < 0 || top < 0 || left + chunk.width > map.width ||
            top + chunk.height > map.height) {
            refuse("{} x {} tiles at ({}, {}) do not fit the map of {} x {}", chunk.width, chunk.height,
                   chunk.x, chunk.y, map.width, map.height);
        }
        tiles_left -= std::int64_t{chunk.width} * chunk.height;
        if (tiles_left < 0) refuse("its chunks are too large: together they pass {} tiles", max_map_tiles);

        const std::vector<bool> filled = decode_chunk(chunk, layer.compression);
        auto tile = filled.begin();
        for (std::int64_t y = top; y < top + chunk.height; ++y) {
            for (std::int64_t x = left; x < left + chunk.width; ++x) {
                if (*tile++) map.blocked[y * map.width + x] = true;
            }
        }
    }
}

/// Which point of the object its position names, as fractions of its size.
Pixels anchor_of(const Object& object, const std::vector<Tileset>& tilesets) {
    if (object.gid == 0) return {0, 0};
    Tileset own;
    for (const Tileset& tileset : tilesets) {
        if (tileset.first_gid > own.first_gid && tileset.first_gid <= tile_of(object.gid)) own = tileset;
    }
    if (own.alignment.empty() || own.alignment == "unspecified") return {0, 1};
    return {own.alignment.ends_with("left")    ? 0
            : own.alignment.ends_with("right") ? 1
                                               : 0.5,
            own.alignment.starts_with("top")      ? 0
            : own.alignment.starts_with("bottom") ? 1
                                                  : 0.5};
}

Pixels centre_of(const Object& object, const TiledMap& tiled) {
    // Old versions of Tiled give a tile object no size.
    const Pixels size = object.gid != 0 && object.size.x == 0 ? tiled.tile_size : object.size;
    const Pixels anchor = anchor_of(object, tiled.tilesets);
    const Pixels arm{size.x * (0.5 - anchor.x), size.y * (0.5 - anchor.y)};
    const double angle = object.degrees / 180 * std::numbers::pi;
    return {object.position.x + arm.x * std::cos(angle) - arm.y * std::sin(angle),
            object.position.y + arm.x * std::sin(angle) + arm.y * std::cos(angle)};
}

/// Empty off the map. A point on the far edge belongs to the last cell.
std::optional<std::uint16_t> cell_at(double tile, std::uint32_t tiles, std::uint32_t cells_per_tile) {
    // Keeps a rounding error from moving a point on a cell's edge into the cell before.
    constexpr double slack = 1e-6;
    const double cell = tile * cells_per_tile + slack;
    const double cells = tiles * cells_per_tile;
    if (cell >= 0 && cell <= cells + 2 * slack) return static_cast<std::uint16_t>(std::min(cell, cells - 1));
    return std::nullopt;
}

/// `corner` is the map's top left.
void add_spawns(TileMap& map, const Layer& layer, const TiledMap& tiled, Pixels corner) {
    if (layer.objects.size() > max_spawns) {
        refuse("it has {} spawn points, and the limit is {}", layer.objects.size(), max_spawns);
    }
    for (const Object& object : layer.objects) {
        const Pixels centre = centre_of(object, tiled);
        const Pixels at{centre.x + layer.place.offset.x, centre.y + layer.place.offset.y};
        const auto x = cell_at((at.x - corner.x) / tiled.tile_size.x, map.width, map.cells_per_tile);
        const auto y = cell_at((at.y - corner.y) / tiled.tile_size.y, map.height, map.cells_per_tile);
        if (!x || !y) {
            refuse("the spawn point with id {}, at pixel ({:g}, {:g}), is off the map", object.id, at.x,
                   at.y);
        }
        map.spawns.push_back({*x, *y});
    }
}

}  // namespace

Place TiledMap::place_in(const Place& parent, std::string_view name, Pixels offset) const {
    if (parent.depth > max_group_depth) refuse("groups are nested more than {} deep", max_group_depth);
    if (tile_layers.size() + object_layers.size() >= max_layers) {
        refuse("there are more than {} layers", max_layers);
    }
    if (parent.path.size() + name.size() >= max_layer_path_bytes) {
        refuse("the name of the layer {} is too long: with its groups' names, keep it under {} bytes",
               excerpt(name), max_layer_path_bytes);
    }
    const Pixels total{parent.offset.x + offset.x, parent.offset.y + offset.y};
    if (!std::isfinite(total.x) || !std::isfinite(total.y))
        refuse("the layer {} is too far off", excerpt(name));
    return {.name = std::string{name},
            .path = parent.depth == 0 ? std::string{name} : fmt::format("{}/{}", parent.path, name),
            .offset = total,
            .depth = parent.depth + 1};
}

void require_orthogonal(std::string_view orientation) {
    if (orientation.empty()) refuse("not a Tiled map: it has no orientation");
    if (!equal_but_for_case(orientation, "orthogonal")) {
        refuse("the map is {}, not a square grid. Make an orthogonal map", excerpt(orientation));
    }
}

TileMap to_tile_map(const TiledMap& tiled, const MapOptions& options) {
    if (tiled.tile_size.x < 1 || tiled.tile_size.y < 1) refuse("tilewidth and tileheight must be at least 1");
    if (tiled.tilesets.size() > max_tilesets) refuse("there are more than {} tilesets", max_tilesets);
    const Layer& walls = collision_layer(tiled.tile_layers, options.collision_layer);
    const Layer* spawns = spawn_layer(tiled.object_layers, options.spawn_layer);

    const Bounds bounds = bounds_of(tiled, walls);
    TileMap map = open_ground(bounds.right - bounds.left, bounds.bottom - bounds.top, options.cells_per_tile);
    reading("layer " + excerpt(walls.place.path), [&] { add_walls(map, walls, bounds); });
    if (spawns != nullptr) {
        // The grid moves with the collision layer, so an offset of part of a tile loses nothing.
        const Pixels corner{walls.place.offset.x + static_cast<double>(bounds.left) * tiled.tile_size.x,
                            walls.place.offset.y + static_cast<double>(bounds.top) * tiled.tile_size.y};
        reading("layer " + excerpt(spawns->place.path), [&] { add_spawns(map, *spawns, tiled, corner); });
    }
    return map;
}

}  // namespace ringside::maps
