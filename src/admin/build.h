#pragma once

#include <ringside/server.h>

#include <nlohmann/json.hpp>

namespace ringside {

/// What a server binary can read and write. `ringside describe` prints it, so that another binary can
/// compare.
struct Build {
    struct Game {
        std::uint32_t version = 0;
        /// The shapes are empty for a game or lobby that reads its bytes by itself.
        std::string state_shape;
        /// 0 without a lobby.
        std::uint32_t saved_version = 0;
        std::string saved_shape;
        bool can_migrate = false;
    };

    /// The version of the layout of shared memory.
    std::uint32_t layout = 0;
    /// The version of the format of a room's journal.
    std::uint32_t room_format = 0;
    std::map<std::string, Game, std::less<>> games;

    static Build of(const Catalog& catalog);
    /// Ignores what it does not know, and has no games if their description has another form.
    static Build from_json(const nlohmann::ordered_json& json);
    [[nodiscard]] nlohmann::ordered_json to_json() const;
};

}  // namespace ringside
