#include "config/config_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "config/config_keys.h"

namespace ringside {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t max_file_bytes = std::size_t{1} << 20;

std::string read_text(const std::filesystem::path& file) {
    std::ifstream stream{file, std::ios::binary};
    std::string text(max_file_bytes + 1, '\0');
    stream.read(text.data(), std::ssize(text));
    if (stream) throw Failure{file.string() + " is larger than 1 MiB. Is it the configuration?"};
    if (!stream.eof()) fail_with_errno("cannot read the configuration " + file.string());
    text.resize(stream.gcount());
    return text;
}

Setting setting_of(const toml::node& node) {
    if (const auto* value = node.as_boolean()) return value->get();
    if (const auto* value = node.as_integer()) return value->get();
    if (const auto* value = node.as_floating_point()) return value->get();
    if (const auto* value = node.as_string()) return value->get();
    return {};
}

template <class Named>
std::vector<std::string_view> names_of(const std::vector<Named>& all) {
    std::vector<std::string_view> names(all.size());
    std::ranges::transform(all, names.begin(), &Named::name);
    return names;
}

/// A key or table of the file.
struct Entry {
    /// As written.
    std::string name;
    /// Such as "modes.duel.fee".
    std::string path;
    const toml::node* node = nullptr;
};

/// By name in lower case.
using Entries = std::map<std::string, Entry, std::less<>>;

class Reader {
public:
    Reader(const std::filesystem::path& file, const Catalog& catalog, Config& config)
        : file_(file),
          catalog_(catalog),
          config_(config),
          sections_(sections_of(config, std::filesystem::absolute(file).parent_path(), Secrets::hidden)) {}

    void read() {
        const toml::table document = parse();
        for (const auto& [name, entry] : entries_of({.node = &document})) {
            const auto section = std::ranges::find(sections_, name, &Section::name);
            if (section != sections_.end()) {
                read_keys(entries_of(entry), section->keys);
                if (name == "listen") note_places(entry, config_.listen.places);
            } else if (name == "modes") {
                for (const auto& mode : entries_of(entry)) read_mode(mode.second);
            } else if (name == "jwt") {
                for (const auto& issuer : entries_of(entry)) read_issuer(issuer.second);
            } else {
                auto known = names_of(sections_);
                known.insert(known.end(), {"modes", "jwt"});
                refuse_unknown(entry, known);
            }
        }
    }

private:
    [[nodiscard]] toml::table parse() const {
        try {
            return toml::parse(read_text(file_));
        } catch (const toml::parse_error& error) {
            throw Failure{fmt::format("{}, line {}: {}. The file must be TOML, saved as UTF-8",
                                      file_.string(), error.source().begin.line, error.description())};
        }
    }

    [[nodiscard]] std::string place_of(const Entry& entry) const {
        return fmt::format("{}, line {}: {}", file_.string(), entry.node->source().begin.line, entry.path);
    }

    [[noreturn]] void refuse(const Entry& entry, std::string_view fault) const {
        throw Failure{fmt::format("{}: {}", place_of(entry), fault)};
    }

    [[noreturn]] void refuse_unknown(const Entry& entry, const std::vector<std::string_view>& known) const {
        for (const Section& section : sections_) {
            if (std::ranges::count(section.keys, lower_case(entry.name), &Key::name) > 0) {
                refuse(entry, fmt::format("unknown here. Move it under [{}]", section.name));
            }
        }
        const std::string_view what = entry.node->is_table() ? "section" : "key";
        refuse(entry, fmt::format("unknown {}. {}", what, suggest(entry.name, known)));
    }

    /// Runs `check`, and adds the file, line and key of `entry` to any Failure.
    void blame(const Entry& entry, const std::function<void()>& check) const {
        try {
            check();
        } catch (const Failure& failure) {
            refuse(entry, failure.what());
        }
    }

    [[nodiscard]] Entries entries_of(const Entry& table) const {
        if (!table.node->is_table()) {
            refuse(table, fmt::format("must be a section. Write [{}], with its keys below it", table.path));
        }
        Entries entries;
        for (const auto& [key, node] : *table.node->as_table()) {
            const std::string name{key.str()};
            const Entry entry{name, table.path.empty() ? name : table.path + '.' + name, &node};
            if (const auto [twin, added] = entries.emplace(lower_case(name), entry); !added) {
                refuse(entry, fmt::format("is also given as {}. Keep one of them", twin->second.path));
            }
        }
        return entries;
    }

    void read_keys(const Entries& entries, const std::vector<Key>& keys) const {
        for (const auto& named : entries) {
            const Entry& entry = named.second;
            const auto key = std::ranges::find(keys, named.first, &Key::name);
            if (key == keys.end()) refuse_unknown(entry, names_of(keys));
            blame(entry, [&] { key->set(setting_of(*entry.node)); });
        }
    }

    void note_places(const Entry& table, std::map<std::string, std::string, std::less<>>& places) const {
        for (const auto& [name, entry] : entries_of(table)) places[name] = place_of(entry);
    }

    void read_mode(const Entry& table) {
        blame(table, [&] { check_name(table.name); });
        // Clients spell a mode's name exactly, so this could mean either a change or a new mode.
        if (const std::string lower = lower_case(table.name);
            lower != table.name && built_in_.contains(lower)) {
            refuse(table, fmt::format("differs from the built-in mode only in letter case. Write [modes.{}] "
                                      "to change that mode, or choose another name",
                                      lower));
        }
        // The answer to a client's request for the modes must fit into one record of a ring.
        constexpr std::size_t max_modes = 256;
        if (config_.modes.size() == max_modes)
            refuse(table, fmt::format("a host has {} modes at most", max_modes));
        Mode& mode = config_.modes[table.name];
        if (built_in_.contains(table.name)) mode = built_in_.at(table.name);
        mode.name = table.name;
        Entries entries = entries_of(table);
        const auto settings = entries.extract("settings");
        read_keys(entries, keys_of(mode, catalog_, std::filesystem::absolute(file_).parent_path()));

        if (!catalog_.games.contains(mode.game)) refuse(table, "needs the key \"game\"");
        if (!catalog_.kinds.contains(mode.kind)) refuse(table, "needs the key \"kind\"");
        read_game_keys(mode, entries, settings ? &settings.mapped() : nullptr);
        mode.rules = catalog_.kinds.at(mode.kind).rules;
        if (const auto teams = entries.find("teams"); teams == entries.end()) {
            mode.teams = mode.rules.starts_full && mode.room_size > 1 ? 2 : 1;
        } else if (mode.teams > 1 && !mode.rules.starts_full) {
            refuse(teams->second, "needs a kind that has teams, such as \"team\"");
        } else if (mode.teams > mode.room_size) {
            refuse(teams->second, "must not be more than room_size");
        }
        if (mode.min_rating > mode.max_rating)
            refuse(entries.at("min_rating"), "must not be more than max_rating");
        if (const auto join_until = entries.find("join_until_s"); join_until == entries.end()) {
            mode.join_until = mode.duration / 2;
        } else if (mode.join_until > mode.duration) {
            refuse(join_until->second, "must not be longer than duration_s");
        }
    }

    void read_issuer(const Entry& table) {
        blame(table, [&] { check_name(table.name); });
        Config::JwtIssuer& issuer = config_.jwt[table.name];
        const std::vector<Key> keys = keys_of(issuer, std::filesystem::absolute(file_).parent_path());
        read_keys(entries_of(table), keys);
        for (const Key& key : keys) {
            if (key.get() == Setting{}) refuse(table, fmt::format("needs the key \"{}\"", key.name));
        }
        config_.origins["jwt." + table.name] = place_of(entries_of(table).at("key_file"));
    }

    void read_game_keys(Mode& mode, const Entries& entries, const Entry* settings) {
        const GameType& game = catalog_.games.at(mode.game);
        adopt_settings(mode, game);
        if (settings != nullptr && game.settings.empty())
            refuse(*settings, fmt::format("the game {} has none", mode.game));
        if (settings != nullptr) read_keys(entries_of(*settings), settings_of(mode, game));

        const WorldSettings& world = mode.world;
        if (!world.map.empty()) {
            config_.origins["modes." + mode.name] = place_of(entries.at("map"));
        } else if (world.cells_per_tile != 1) {
            refuse(entries.at("cells_per_tile"), "needs the key \"map\"");
        } else if (!world.collision_layer.empty() || !world.spawn_layer.empty()) {
            refuse(entries.at(world.spawn_layer.empty() ? "collision_layer" : "spawn_layer"),
                   "needs the key \"map\"");
        }
    }

    std::filesystem::path file_;
    const Catalog& catalog_;
    Config& config_;
    std::vector<Section> sections_;
    const decltype(Config::modes) built_in_ = built_in_modes(catalog_);
};

Json values_of(const std::vector<Key>& keys) {
    Json values = Json::object();
    for (const Key& key : keys) {
        std::visit(
            [&]<class Value>(const Value& value) {
                if constexpr (!std::is_same_v<Value, std::monostate>) values[std::string{key.name}] = value;
            },
            key.get());
    }
    return values;
}

Json document_of(Config& config, Secrets secrets) {
    Json document;
    for (const Section& section : sections_of(config, {}, secrets)) {
        document[std::string{section.name}] = values_of(section.keys);
    }
    Json& issuers = document["jwt"] = Json::object();
    for (auto& [name, issuer] : config.jwt) issuers[name] = values_of(keys_of(issuer, {}));
    Json& modes = document["modes"] = Json::object();
    for (auto& [name, mode] : config.modes) {
        modes[name] = values_of(keys_of(mode, {}, {}));
        if (!mode.settings.empty()) modes[name]["settings"] = values_of(settings_of(mode, {}));
    }
    return document;
}

/// JSON spells text, numbers and truth values as TOML does, and unlike toml++ it keeps the keys' order.
std::string toml_table(const std::string& header, const Json& values) {
    if (values.empty()) return {};
    std::string text = fmt::format("\n[{}]\n", header);
    for (const auto& item : values.items()) {
        // A nested table comes last.
        text += item.value().is_object() ? toml_table(header + '.' + item.key(), item.value())
                                         : fmt::format("{} = {}\n", item.key(), item.value().dump());
    }
    return text;
}

void add_values(ValuesByKey& values, const std::string& prefix, const Json& table) {
    for (const auto& item : table.items()) {
        if (item.value().is_object()) {
            add_values(values, prefix + item.key() + '.', item.value());
        } else {
            values[prefix + item.key()] = item.value().dump();
        }
    }
}

}  // namespace

Config read_config(const std::filesystem::path& file, const Catalog& catalog) {
    Config config;
    if (!file.empty()) Reader{file, catalog, config}.read();
    // The built-in modes pay coins, so a host that has its own modes must not offer them unasked.
    if (config.modes.empty()) config.modes = built_in_modes(catalog);
    return config;
}

std::string config_as_toml(Config config, Secrets secrets) {
    const Json document = document_of(config, secrets);
    std::string text;
    for (const auto& section : document.items()) {
        if (section.key() != "modes" && section.key() != "jwt") {
            text += toml_table(section.key(), section.value());
            continue;
        }
        for (const auto& named : section.value().items()) {
            const std::string& name = named.key();
            text += toml_table(section.key() + '.' + (is_plain(name, "_-") ? name : '"' + name + '"'),
                               named.value());
        }
    }
    return text.substr(1);
}

std::string config_as_json(Config config) { return document_of(config, Secrets::hidden).dump() + '\n'; }

ValuesByKey values_by_key(Config config, Secrets secrets) {
    ValuesByKey values;
    add_values(values, {}, document_of(config, secrets));
    return values;
}

}  // namespace ringside
