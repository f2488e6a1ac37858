#include <cassert>

#include "world/paths/image.h"

namespace ringside {
namespace {

using namespace paths;

/// FNV-1a. Spawn points do not change routes, so they are left out.
std::uint64_t hash_of(const TileMap& tiles, unsigned unit, Bytes packed) {
    const std::array<std::uint64_t, 6> settings{algorithm_version, Pathfinder::move_budget, tiles.width,
                                                tiles.height,      tiles.cells_per_tile,    unit};
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const Bytes bytes : {object_bytes(settings), packed.last((tiles.blocked.size() + 7) / 8)}) {
        for (const std::uint8_t byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
    }
    return hash;
}

/// The cells of `area` nearest to the points of a lattice laid over it.
std::vector<Cell> spread_spawns(const Grid& grid, const Areas& areas, std::uint32_t area) {
    const Area& within = areas.areas[area];
    Point first{grid.shape().columns, within.top};
    Point last{0, within.bottom};
    for (std::int32_t y = within.top; y <= within.bottom; ++y) {
        first.x = std::min<std::int32_t>(first.x, areas.row(within, y).front().first);
        last.x = std::max<std::int32_t>(last.x, areas.row(within, y).back().last);
    }
    const Point origin = first * grid.shape().cells_per_tile;
    const Point size = (last - first + Point{1, 1}) * grid.shape().cells_per_tile;

    constexpr std::int32_t side = 8;
    // It shares no factor with the number of points, and puts successive ones far apart.
    constexpr std::int32_t stride = 27;
    std::vector<Cell> spawns;
    for (std::int32_t count = 0; count < side * side; ++count) {
        const std::int32_t index = (count * stride + side + 1) % (side * side);
        const Point offset{size.x * (index % side * 2 + 1) / (2 * side),
                           size.y * (index / side * 2 + 1) / (2 * side)};
        const Cell cell = cell_of(areas.nearest(grid, area, origin + offset));
        if (std::ranges::find(spawns, cell) == spawns.end()) spawns.push_back(cell);
    }
    return spawns;
}

std::vector<Cell> place_spawns(const Grid& grid, const AreaTables& tables, std::vector<Cell> spawns) {
    if (tables.largest == 0) return {};
    if (spawns.empty()) return spread_spawns(grid, tables.view(), tables.largest);
    for (Cell& spawn : spawns) spawn = cell_of(tables.view().nearest(grid, 0, point_of(spawn)));
    return spawns;
}

/// Borrows the parts until `finish`, so that the image is allocated once.
class ImageWriter {
public:
    template <class T>
    void add(Part part, const std::vector<T>& items) {
        static_assert(std::has_unique_object_representations_v<T>, "Padding would make equal maps differ");
        parts_[static_cast<std::size_t>(part)] = {reinterpret_cast<const std::uint8_t*>(items.data()),
                                                  items.size() * sizeof(T)};
    }

    [[nodiscard]] Buffer finish(Map::Image header) const {
        std::size_t size = sizeof header;
        for (std::size_t part = 0; part < parts_.size(); ++part) {
            header.parts[part] = {static_cast<std::uint32_t>(size),
                                  static_cast<std::uint32_t>(parts_[part].size())};
            size += round_up_to_8(parts_[part].size());
        }
        header.size = size;
        Buffer image;
        image.reserve(size);
        append(image, object_bytes(header));
        for (const Bytes part : parts_) {
            append(image, part);
            image.resize(round_up_to_8(image.size()));
        }
        return image;
    }

private:
    std::array<Bytes, static_cast<std::size_t>(Part::count)> parts_;
};

}  // namespace

Buffer prepare_map(const TileMap& tiles, unsigned unit) {
    assert(unit == 1 || unit == 2);
    assert(!tiles.blocked.empty() && tiles.blocked.size() <= max_map_tiles);
    assert(tiles.blocked.size() == std::uint64_t{tiles.width} * tiles.height);
    assert(tiles.cells_per_tile >= 1 &&
           std::max(tiles.width, tiles.height) <= max_map_side / tiles.cells_per_tile);

    const Buffer packed = pack_tiles(tiles);
    const std::vector<std::uint64_t> walls = Grid::walls_of(tiles, unit);
    const Grid grid(Grid::shape_of(tiles, unit), walls);
    const AreaTables areas(grid);
    const std::vector<Cell> spawns = place_spawns(grid, areas, tiles.spawns);
    const CornerTables graph(grid, areas);
    const RegionTables regions(grid);

    ImageWriter writer;
    writer.add(Part::packed, packed);
    writer.add(Part::spawns, spawns);
    writer.add(Part::walls, walls);
    writer.add(Part::area_of_tile, areas.of_tile);
    writer.add(Part::areas, areas.areas);
    writer.add(Part::row_starts, areas.row_starts);
    writer.add(Part::runs, areas.runs);
    writer.add(Part::corners, graph.corners);
    writer.add(Part::first_corner_in_row, graph.first_in_row);
    writer.add(Part::edges, graph.edges);
    writer.add(Part::landmark_costs, graph.landmark_costs);
    writer.add(Part::region_of_tile, regions.of_tile);
    writer.add(Part::regions, regions.regions);
    writer.add(Part::borders, regions.borders);
    return writer.finish({.hash = hash_of(tiles, unit, packed), .shape = grid.shape()});
}

}  // namespace ringside
