#include "supervisor/reload_report.h"

#include <fmt/core.h>

#include "config/config_file.h"

namespace ringside::admin {
namespace {

/// A secret that differs counts as a change, though neither of its values is shown.
Json changed_keys(const Config& old, const Config& next) {
    ValuesByKey before = values_by_key(old, Secrets::shown);
    ValuesByKey after = values_by_key(next, Secrets::shown);
    std::set<std::string> keys;
    for (const ValuesByKey* values : {&before, &after}) {
        for (const auto& [key, value] : *values) keys.insert(key);
    }
    const auto shown = [](const ValuesByKey& values, const std::string& key) {
        return values.contains(key) ? Json::parse(values.at(key)) : Json{};
    };
    const ValuesByKey shown_before = values_by_key(old, Secrets::hidden);
    const ValuesByKey shown_after = values_by_key(next, Secrets::hidden);
    Json changes = Json::array();
    for (const std::string& key : keys) {
        if (before[key] == after[key]) continue;
        changes.push_back(
            {{"key", key}, {"old", shown(shown_before, key)}, {"new", shown(shown_after, key)}});
    }
    return changes;
}

/// The hash that `map-info` prints. Null for a mode with no map.
Json hash_of_map(const MapCache& maps, const std::string& mode) {
    const std::optional<Map> map = maps.find(maps.of_mode(mode));
    return map ? Json(fmt::format("{:016x}", map->hash())) : Json{};
}

std::string old_and_new(const Json& change) {
    const auto spell = [](const Json& value) { return value.is_null() ? "none" : value.dump(); };
    return fmt::format("{} -> {}", spell(change["old"]), spell(change["new"]));
}

}  // namespace

Json reload_report(ConfigAndMaps running, ConfigAndMaps wanted, const std::set<std::string>& flagged_keys) {
    Json report;
    for (const char* list : {"modes", "added", "removed", "changed", "maps", "next_start"})
        report[list] = Json::array();

    Config old = running.config;
    Config next = wanted.config;
    for (const auto& [name, mode] : running.config.modes) {
        if (next.modes.contains(name)) continue;
        report["removed"].push_back(name);
        old.modes.erase(name);
    }
    for (const auto& [name, mode] : wanted.config.modes) {
        report["modes"].push_back(name);
        if (!old.modes.contains(name)) {
            report["added"].push_back(name);
            next.modes.erase(name);
        } else if (running.maps.of_mode(name) != wanted.maps.of_mode(name)) {
            report["maps"].push_back({{"mode", name},
                                      {"old", hash_of_map(running.maps, name)},
                                      {"new", hash_of_map(wanted.maps, name)}});
        }
    }

    // A port of 0 stands for whichever port the host has picked.
    if (next.listen.port == 0) next.listen.port = old.listen.port;
    if (next.listen.websocket_port == 0 && old.listen.websocket_port)
        next.listen.websocket_port = old.listen.websocket_port;
    for (const Json& change : changed_keys(old, next)) {
        const std::string key = change["key"];
        if (flagged_keys.contains(key)) continue;
        report[key.starts_with("modes.") ? "changed" : "next_start"].push_back(change);
    }
    return report;
}

std::string reload_report_as_text(const Json& report) {
    std::string text;
    for (const char* list : {"added", "removed"}) {
        for (const Json& mode : report[list])
            text += fmt::format("{} the mode {}\n", list, mode.get<std::string>());
    }
    for (const Json& change : report["changed"])
        text += fmt::format("changed {}: {}\n", change["key"].get<std::string>(), old_and_new(change));
    for (const Json& change : report["maps"])
        text += fmt::format("changed the map of {}: {}\n", change["mode"].get<std::string>(),
                            old_and_new(change));
    if (text.empty()) text = "no mode or map has changed\n";
    for (const Json& change : report["next_start"])
        text += fmt::format("waits for the next start: {}: {}\n", change["key"].get<std::string>(),
                            old_and_new(change));
    return text;
}

}  // namespace ringside::admin
