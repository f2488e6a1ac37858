#pragma once

#include <ringside/server.h>

#include <filesystem>

#include "base/config.h"

namespace ringside {

/// Names a map with its spawn points, by its content. A room keeps the one that it opened with.
enum class MapId : std::uint64_t { none = 0 };

/// The prepared maps that a room process can play on.
class MapShelf {
public:
    /// Empty for `none`, and for a map that is not here.
    [[nodiscard]] std::optional<Map> find(MapId id) const;
    /// `none` for a mode with no world.
    [[nodiscard]] MapId of_mode(std::string_view mode) const;

    /// Prepares each mode's map in this process's memory. A Failure names the mode, the file and the fault.
    static MapShelf load(const Config& config, const Catalog& catalog);

    enum class Files { reread, read_once };
    /// As `load`, but in segments under `folder` that all processes share. With `read_once`, a map that is
    /// there already is used whatever has become of its file.
    static MapShelf share(const Config& config, const Catalog& catalog, const std::filesystem::path& folder,
                          Files files);

    /// `owner` keeps the image alive. Throws a Failure if it is not one.
    MapId add(Bytes image, std::shared_ptr<const void> owner);

private:
    std::map<MapId, std::pair<Map, std::shared_ptr<const void>>> maps_;
    std::map<std::string, MapId, std::less<>> by_mode_;
};

}  // namespace ringside
