#pragma once

#include "support/paths.h"
#include "support/steer.h"

namespace ringside::test {

inline std::string release(const std::string& name) { return built("release_" + name); }

/// The mode `long` outlasts a test, and `short` keeps bots going from match to match.
inline HostOptions duel_host(const std::string& first_release, const std::string& config = {}) {
    return {.config = "timeouts.shutdown_s = 0\n" + config +
                      "\nmodes.long = {game = 'duel', kind = 'novice', fee = 10, duration_s = 600}"
                      "\nmodes.short = {game = 'duel', room_size = 2, fee = 1, duration_s = 0.7}\n",
            .flags = {"--rooms", "2", "--logics", "2"},
            .binary = release(first_release)};
}

inline Arguments upgrade_to(const std::string& name) { return {"upgrade", "--binary", release(name)}; }

/// Returns how many gems the player then has.
inline int buy_gems(TestClient& player, int count = 0) {
    player.send({{"op", "call"}, {"game", "duel"}, {"type", count}});
    return player.expect("answer")["type"];
}

/// Returns the gems that the room sees.
inline int score_points(TestClient& player, int points = 1) {
    int gems = 0;
    for (; points > 0; --points) {
        say(player, "tap");
        gems = player.expect("message")["type"];
    }
    return gems;
}

inline Json saved_data(const TestHost& host, const TestPlayer& player) {
    return steer(host, {"player", "show", "--id", player.id.dump()})["saved"]["duel"];
}

}  // namespace ringside::test
