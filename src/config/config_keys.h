#pragma once

#include <ringside/server.h>

#include <variant>
#include <vector>

#include "config/config.h"
#include "config/redis_url.h"

/// Every key of the configuration, declared once for reading, checking, printing and suggesting.
namespace ringside {

/// The first alternative means no value, or a value of a type that no key takes.
using Setting = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

/// A key, bound to the field that it sets.
struct Key {
    std::string_view name;
    /// Throws a Failure that says what the key takes.
    std::function<void(const Setting&)> set;
    std::function<Setting()> get;
};

struct Section {
    std::string_view name;
    std::vector<Key> keys;
};

/// All sections but `modes`. Paths are read relative to `folder`.
std::vector<Section> sections_of(Config& config, const std::filesystem::path& folder, Secrets secrets);

/// The keys of a `[modes.NAME]` table.
std::vector<Key> keys_of(Mode& mode, const Catalog& catalog, const std::filesystem::path& folder);

/// The keys of a `[jwt.NAME]` table. All are needed.
std::vector<Key> keys_of(Config::JwtIssuer& issuer, const std::filesystem::path& folder);

/// Gives `mode` the settings that `game` declares, at their defaults.
void adopt_settings(Mode& mode, const GameType& game);

/// The keys of its `[modes.NAME.settings]` table. Only setting one needs `game`.
std::vector<Key> settings_of(Mode& mode, const GameType& game);

/// The modes that exist with no file, as far as `catalog` has their games.
std::map<std::string, Mode, std::less<>> built_in_modes(const Catalog& catalog);

/// Throws a Failure unless `name` can name a mode or a host.
void check_name(std::string_view name);

/// A sentence that offers the nearest of `known` in place of `given`, or else lists them all.
std::string suggest(std::string_view given, const std::vector<std::string_view>& known);

}  // namespace ringside
