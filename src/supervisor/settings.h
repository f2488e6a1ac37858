#pragma once

#include <functional>
#include <set>

#include "process/host_state.h"
#include "room/map_cache.h"

/// The configuration and maps that a host's processes start with, whatever becomes of the user's files.
///
/// Each version is a folder under `settings` in the run directory, with the configuration and links to its
/// prepared maps. The other entries of `settings` are links that keep a version in use:
///
/// - `current` is what a starting process reads. One rename replaces it, so a change is all or nothing.
/// - `trial` takes its place, but only while the reload that made it still holds the version's lock.
/// - `room-N` is the version that this room process opens its rooms with.
/// - `room-N.ROOM` is the version that an older room of that process was opened with.
namespace ringside {

/// What a version holds, apart from its maps.
struct Settings {
    /// As TOML.
    std::string config;
    /// The keys that a flag has set in place of the file, such as "listen.port".
    std::set<std::string> flagged_keys;
    /// The file that `reload` reads. Empty if the host was started with none.
    std::filesystem::path source;
};

bool has_settings(const RunDirectory& run);
/// Throws a Failure if the run directory has none, or if a commit replaces them meanwhile.
Settings current_settings(const RunDirectory& run);

/// The maps of the current version, whose configuration is `config`.
MapCache current_maps(const RunDirectory& run, Config config, const Catalog& catalog);

/// A new version. Unless it is committed, the host forgets it when this object or this process ends.
class SettingsDraft {
public:
    SettingsDraft(const RunDirectory& run, const Settings& settings);
    SettingsDraft(const SettingsDraft&) = delete;
    SettingsDraft& operator=(const SettingsDraft&) = delete;
    ~SettingsDraft();

    /// Reads the maps of `config` from their files. Otherwise the first room process to start does so.
    [[nodiscard]] MapCache prepare_maps(Config config, const Catalog& catalog) const;

    /// All processes but gates that start from now on use this version. If it is never committed,
    /// each of them restarts by itself, onto the current version.
    void begin_trial() const;
    void commit() const;

private:
    const RunDirectory& run_;
    std::filesystem::path version_;
    Descriptor lock_;
};

/// For a process that is starting. Returns what `read` makes of the configuration file that it must use.
Config join_settings(const RunDirectory& run, Address process,
                     const std::function<Config(const std::filesystem::path&)>& read);

/// For a room process that is gone for good, and so no longer needs its maps.
void leave_settings(const RunDirectory& run, Address process);

/// Frees the versions and maps that no starting process and no running or recoverable room needs.
void remove_unused_settings(const RunDirectory& run);

}  // namespace ringside
