#include "world/paths/tile_map.h"

#include <bit>

namespace ringside {
namespace {

static_assert(std::endian::native == std::endian::little);

/// The spawn points follow it, then a bit for each tile.
struct PackedHeader {
    std::uint32_t magic = 0x314c4954;  // "TIL1"
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t cells_per_tile = 0;
    std::uint32_t spawns = 0;
};

bool is_valid_side(std::uint64_t tiles, std::uint64_t cells_per_tile) {
    return tiles * cells_per_tile >= 1 && tiles * cells_per_tile <= max_map_side;
}

}  // namespace

Buffer pack_tiles(const TileMap& tiles) {
    const PackedHeader header{.width = tiles.width,
                              .height = tiles.height,
                              .cells_per_tile = tiles.cells_per_tile,
                              .spawns = static_cast<std::uint32_t>(tiles.spawns.size())};
    const std::size_t first_bits = sizeof header + tiles.spawns.size() * sizeof(Cell);
    Buffer packed(first_bits + (tiles.blocked.size() + 7) / 8);
    std::memcpy(packed.data(), &header, sizeof header);
    if (header.spawns > 0)
        std::memcpy(&packed[sizeof header], tiles.spawns.data(), first_bits - sizeof header);
    for (std::size_t tile = 0; tile < tiles.blocked.size(); ++tile) {
        packed[first_bits + tile / 8] |= static_cast<std::uint8_t>(tiles.blocked[tile] << tile % 8);
    }
    return packed;
}

std::optional<TileMap> unpack_tiles(Bytes packed) {
    if (packed.size() < sizeof(PackedHeader)) return std::nullopt;
    const auto header = read_object<PackedHeader>(packed);
    if (header.magic != PackedHeader{}.magic || !is_valid_side(header.width, header.cells_per_tile) ||
        !is_valid_side(header.height, header.cells_per_tile) || header.spawns > max_spawns ||
        std::uint64_t{header.width} * header.height > max_map_tiles) {
        return std::nullopt;
    }
    const std::size_t count = std::size_t{header.width} * header.height;
    const std::size_t first_bits = sizeof header + header.spawns * sizeof(Cell);
    if (packed.size() != first_bits + (count + 7) / 8) return std::nullopt;
    if (count % 8 != 0 && packed.back() >> count % 8 != 0) return std::nullopt;

    TileMap tiles{.width = header.width, .height = header.height, .cells_per_tile = header.cells_per_tile};
    for (std::size_t at = sizeof header; at < first_bits; at += sizeof(Cell)) {
        tiles.spawns.push_back(read_object<Cell>(packed.subspan(at)));
    }
    tiles.blocked.resize(count);
    for (std::size_t tile = 0; tile < count; ++tile) {
        tiles.blocked[tile] = (packed[first_bits + tile / 8] >> tile % 8 & 1) != 0;
    }
    return tiles;
}

}  // namespace ringside
