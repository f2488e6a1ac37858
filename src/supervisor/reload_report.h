#pragma once

#include <set>

#include "admin/admin_client.h"
#include "room/map_cache.h"

namespace ringside::admin {

struct ConfigAndMaps {
    const Config& config;
    const MapCache& maps;
};

/// What a reload from `running` to `wanted` changes, and what must wait for the next start. It holds no
/// secret. `flagged_keys` are left out, since the file does not decide their values.
Json reload_report(ConfigAndMaps running, ConfigAndMaps wanted, const std::set<std::string>& flagged_keys);

/// For people: one line for each change.
std::string reload_report_as_text(const Json& report);

}  // namespace ringside::admin
