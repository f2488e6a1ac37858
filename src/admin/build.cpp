#include "admin/build.h"

#include "room/replay/replay_file.h"
#include "shm/segment.h"

namespace ringside {

Build Build::of(const Catalog& catalog) {
    const auto text_of_shape = [](Describe describe) { return describe != nullptr ? describe().text : ""; };
    Build build{.layout = layout_version, .room_format = replay_format};
    for (const auto& [name, type] : catalog.games) {
        Game& game = build.games[name] = {type.version, text_of_shape(type.describe_state)};
        if (!type.create_lobby) continue;
        const std::unique_ptr<Lobby> lobby = type.create_lobby();
        game.saved_version = lobby->version();
        game.saved_shape = text_of_shape(lobby->describe());
        game.can_migrate = type.can_migrate;
    }
    return build;
}

Build Build::from_json(const nlohmann::ordered_json& json) {
    Build build{.layout = json.value("layout", 0U), .room_format = json.value("room_format", 0U)};
    for (const auto& entry : json["games"].items()) {
        const nlohmann::ordered_json& game = entry.value();
        if (!game.is_object()) continue;
        build.games[entry.key()] = {game.value("version", 0U), game.value("state_shape", ""),
                                    game.value("saved_version", 0U), game.value("saved_shape", ""),
                                    game.value("can_migrate", false)};
    }
    return build;
}

nlohmann::ordered_json Build::to_json() const {
    nlohmann::ordered_json json{
        {"layout", layout}, {"room_format", room_format}, {"games", nlohmann::json::object()}};
    for (const auto& [name, game] : games) {
        json["games"][name] = {{"version", game.version},
                               {"state_shape", game.state_shape},
                               {"saved_version", game.saved_version},
                               {"saved_shape", game.saved_shape},
                               {"can_migrate", game.can_migrate}};
    }
    return json;
}

}  // namespace ringside
