#include "room/map_shelf.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "base/descriptor.h"
#include "base/digest.h"
#include "base/error.h"
#include "maps/map_file.h"
#include "shm/segment.h"

namespace ringside {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view image_prefix = "map-image-";

/// Equal for modes that play on the same map, and 0 for those with none.
std::uint64_t source_of(const Mode& mode, const GameType& game) {
    const WorldSettings& world = mode.world;
    if (world.map.empty()) return game.map.empty() ? 0 : digest(bytes_of(game.map)) + game.map_cells_per_tile;
    return digest(
        to_bytes(std::tuple{world.map, world.collision_layer, world.spawn_layer, world.cells_per_tile}));
}

Buffer prepare(const Mode& mode, const Config& config, const GameType& game) try {
    const WorldSettings& world = mode.world;
    Buffer image = prepare_map(
        world.map.empty()
            ? parse_map(game.map, {.cells_per_tile = game.map_cells_per_tile})
            : read_map(world.map, {world.collision_layer, world.spawn_layer, world.cells_per_tile}));
    if (const auto map = Map::view(image); !map || map->spawns().empty()) {
        throw Failure{"the map has no 2 x 2 cells free for a player to stand on. Raise cells_per_tile"};
    }
    return image;
} catch (const Failure& failure) {
    throw Failure{fmt::format("{}: {}", config.origin_of("modes." + mode.name), failure.what())};
}

Map view_of(Bytes image) {
    const std::optional<Map> map = Map::view(image);
    if (!map) throw Failure{"a prepared map is damaged, or was made by another version"};
    return *map;
}

MapId id_of(const Map& map) { return MapId{digest(map.packed()) | 1U}; }

void publish(const Buffer& image, const fs::path& link) {
    const std::string name = fmt::format("{}{:016x}", image_prefix, raw(id_of(view_of(image))));
    Segment::open_or_create(link.parent_path() / name, image.size(), [&](std::span<std::uint8_t> memory) {
        std::ranges::copy(image, memory.begin());
    });
    fs::remove(link);
    fs::create_symlink(name, link);
}

/// Calls `get` once for each map that the modes need.
std::map<std::string, MapId, std::less<>> assign(
    const Config& config, const Catalog& catalog,
    const std::function<MapId(const Mode&, const GameType&, std::uint64_t)>& get) {
    std::map<std::uint64_t, MapId> by_source{{0, MapId::none}};
    std::map<std::string, MapId, std::less<>> by_mode;
    for (const auto& [name, mode] : config.modes) {
        const GameType& game = catalog.games.at(mode.game);
        const std::uint64_t source = source_of(mode, game);
        if (!by_source.contains(source)) by_source[source] = get(mode, game, source);
        by_mode[name] = by_source[source];
    }
    return by_mode;
}

}  // namespace

std::optional<Map> MapShelf::find(MapId id) const {
    const auto found = maps_.find(id);
    return found != maps_.end() ? std::optional{found->second.first} : std::nullopt;
}

MapId MapShelf::of_mode(std::string_view mode) const {
    const auto found = by_mode_.find(mode);
    return found != by_mode_.end() ? found->second : MapId::none;
}

MapId MapShelf::add(Bytes image, std::shared_ptr<const void> owner) {
    const Map map = view_of(image);
    return maps_.try_emplace(id_of(map), map, std::move(owner)).first->first;
}

MapShelf MapShelf::load(const Config& config, const Catalog& catalog) {
    MapShelf shelf;
    shelf.by_mode_ = assign(config, catalog, [&](const Mode& mode, const GameType& game, std::uint64_t) {
        const auto image = std::make_shared<const Buffer>(prepare(mode, config, game));
        return shelf.add(*image, image);
    });
    return shelf;
}

MapShelf MapShelf::share(const Config& config, const Catalog& catalog, const fs::path& folder, Files files) {
    // Processes that start together prepare each map once.
    const Descriptor lock{::open((folder / "maps.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (!lock || ::flock(lock.get(), LOCK_EX) != 0)
        fail_with_errno("cannot lock the maps in " + folder.string());

    MapShelf shelf;
    std::map<fs::path, MapId> mapped;
    const auto map_file = [&](const fs::path& name) {
        if (!mapped.contains(name)) {
            const auto segment =
                std::make_shared<const Segment>(Segment::open(folder / name, Segment::Access::read_only));
            mapped[name] = shelf.add(segment->bytes(), segment);
        }
        return mapped[name];
    };
    shelf.by_mode_ =
        assign(config, catalog, [&](const Mode& mode, const GameType& game, std::uint64_t source) {
            const fs::path link = folder / fmt::format("map-for-{:016x}", source);
            if (files == Files::reread || !fs::exists(link)) publish(prepare(mode, config, game), link);
            return map_file(fs::read_symlink(link));
        });
    // Rooms that outlived a process may be on a map that no mode has now.
    for (const auto& entry : fs::directory_iterator{folder}) {
        if (entry.path().filename().string().starts_with(image_prefix)) map_file(entry.path().filename());
    }
    return shelf;
}

}  // namespace ringside
