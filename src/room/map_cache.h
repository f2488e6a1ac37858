#pragma once

#include <ringside/server.h>

#include <filesystem>

#include "config/config.h"

namespace ringside {

/// Names a map with its spawn points, by its content. A room keeps the map that it opened with.
enum class MapId : std::uint64_t { none = 0 };

/// The prepared maps that a room process can play on.
class MapCache {
public:
    /// Empty for `none`, and for a map that is not here. A shared cache also finds the older maps of its
    /// folder, for the rooms that have outlived a process.
    [[nodiscard]] std::optional<Map> find(MapId id) const;
    /// `none` for a mode with no world.
    [[nodiscard]] MapId of_mode(std::string_view mode) const;

    /// Prepares each mode's map in this process's memory. A Failure names the mode, the file and the fault.
    static MapCache load(const Config& config, const Catalog& catalog);

    enum class Files { reread, read_once };
    /// As `load`, but in segments under `folder` that all processes share. A link leads from each map's
    /// source to its segment. With `read_once`, a map that already has a link is used without reading its
    /// file again.
    static MapCache share(const Config& config, const Catalog& catalog, const std::filesystem::path& folder,
                          Files files);
    /// Chooses the folder where `share` keeps the links for `config`.
    static void keep_links_in(Config& config, const std::filesystem::path& links);
    /// Removes the segments under `folder` that no link in any of `link_folders` leads to.
    static void remove_unlinked(const std::filesystem::path& folder,
                                const std::vector<std::filesystem::path>& link_folders);

    /// `owner` keeps the image alive. Throws a Failure if `image` is not a prepared map.
    MapId add(Bytes image, std::shared_ptr<const void> owner);

private:
    /// Maps the segment into this process, unless it is there already.
    void attach(MapId id) const;

    /// Empty unless the cache is shared.
    std::filesystem::path folder_;
    mutable std::map<MapId, std::pair<Map, std::shared_ptr<const void>>> maps_;
    std::map<std::string, MapId, std::less<>> by_mode_;
};

}  // namespace ringside
