// Lets routes.test.ts ask the package's pathfinder what `ringside path` answers.
#include <ringside/c.h>

#include "world/paths/pathfinder.h"
#include "world/paths/tile_map.h"

namespace {

struct Search {
    std::vector<std::uint8_t> image;
    ringside::Pathfinder pathfinder;
    ringside::Route route;
};

}  // namespace

extern "C" {

/// Null unless the bytes are a packed map.
RINGSIDE_API Search* search_new(const std::uint8_t* packed, std::uint32_t size) {
    const auto tiles = ringside::unpack_tiles({packed, size});
    return tiles ? new Search{ringside::prepare_map(*tiles, 2), {}, {}} : nullptr;
}

/// Returns the number of waypoints.
RINGSIDE_API std::size_t search_find(Search* search, std::uint16_t from_x, std::uint16_t from_y,
                                     std::uint16_t to_x, std::uint16_t to_y) {
    search->pathfinder.find(*ringside::Map::view(search->image), {from_x, from_y}, {to_x, to_y},
                            search->route, UINT32_MAX);
    return search->route.waypoints.size();
}

RINGSIDE_API const ringside::Cell* search_waypoints(const Search* search) {
    return search->route.waypoints.data();
}
}
