#pragma once

#include <ringside/server.h>

#include "base/config.h"
#include "base/control.h"
#include "base/frame.h"
#include "logic/damaged_players.h"
#include "persist/lobby_store.h"
#include "persist/membership.h"
#include "persist/player_store.h"
#include "shm/fan_out.h"

namespace ringside {

class PlayerAgent;

/// What all the players of one logic process share.
class Shard {
public:
    Shard(Runtime& process, const Config& settings, const Catalog& catalog, RedisLink& link)
        : runtime(process), config(settings), redis(link), lobby(link), control(process), fan_out(process) {
        if (config.is_in_world()) world.emplace(process, settings, link);
        for (const auto& [name, game] : catalog.games) {
            if (game.create_lobby) game_lobbies[name] = game.create_lobby();
        }
    }

    /// Lets the agent take its next steps. It may be destroyed in this call.
    virtual void advance(PlayerAgent& agent) = 0;

    Runtime& runtime;
    const Config& config;
    RedisLink& redis;
    LobbyStore lobby;
    /// Empty on a lone host.
    std::optional<Membership> world;
    std::map<std::string, std::unique_ptr<Lobby>, std::less<>> game_lobbies;
    DamagedPlayers damaged{runtime.gauges()};
    ControlSender control;
    FanOut fan_out;
    FrameBuilder frames;
    /// Room processes whose seats will never have a result.
    std::bitset<max_room_servers> gone_servers;

protected:
    ~Shard() = default;
};

}  // namespace ringside
