#pragma once

#include <span>

#include "world/maps/map_file.h"

/// A Tiled map, as its XML and its JSON both describe it. Tiles stay encoded until a layer is chosen.
namespace ringside::maps {

inline constexpr std::size_t max_layers = 1024;
inline constexpr std::size_t max_tilesets = 4096;
inline constexpr std::size_t max_group_depth = 32;
inline constexpr std::size_t max_layer_path_bytes = 1024;
/// Tags, attributes or values, apart from the tiles. It bounds the tree that a parser builds.
inline constexpr std::size_t max_nodes = 2'000'000;

struct Pixels {
    double x = 0;
    double y = 0;
};

/// A rectangle of tiles. A finite map's layer is one chunk.
struct Chunk {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;
    std::string_view data;
    bool is_base64 = false;
};

struct Object {
    std::uint32_t id = 0;
    /// Zero unless it shows a tile.
    std::uint32_t gid = 0;
    Pixels position;
    Pixels size;
    /// Clockwise about `position`.
    double degrees = 0;
};

/// Where a layer is in the tree of groups. The default is the map itself.
struct Place {
    std::string name;
    /// Like "group/layer".
    std::string path;
    /// The layer's own offset, plus the offsets of its groups.
    Pixels offset;
    std::size_t depth = 0;
};

struct Layer {
    Place place;
    std::string_view compression;
    std::vector<Chunk> chunks;
    std::vector<Object> objects;
};

struct Tileset {
    std::uint32_t first_gid = 0;
    /// Which point of a tile object its position names, like "bottomleft".
    std::string_view alignment;
};

struct TiledMap {
    std::int32_t width = 0;
    std::int32_t height = 0;
    Pixels tile_size;
    bool is_infinite = false;
    std::vector<Tileset> tilesets;
    std::vector<Layer> tile_layers;
    std::vector<Layer> object_layers;

    /// The place of a layer or a group in `parent`. Refuses one that breaks a limit.
    [[nodiscard]] Place place_in(const Place& parent, std::string_view name, Pixels offset) const;
};

/// The tile's id without the bits that flip and turn it. Zero is no tile.
constexpr std::uint32_t tile_of(std::uint32_t gid) { return gid & 0x0FFF'FFFF; }

void require_orthogonal(std::string_view orientation);

/// Which of the chunk's tiles are not empty, row by row. The caller has bounded the chunk's size.
std::vector<bool> decode_chunk(const Chunk& chunk, std::string_view compression);

TileMap to_tile_map(const TiledMap& tiled, const MapOptions& options);

/// Overwrites `text`, so that a large file is in memory only once.
TileMap parse_tmx(std::span<char> text, const MapOptions& options);
TileMap parse_tmj(std::string_view text, const MapOptions& options);

}  // namespace ringside::maps
