#pragma once

#include "room/live/game_shapes.h"
#include "room/map_cache.h"
#include "service/control.h"
#include "shm/fan_out.h"
#include "wire/frame.h"
#include "world/room_world.h"

namespace ringside {

/// What the rooms of a process share: its ways out, and its maps.
struct RoomContext {
    RoomContext(Runtime& process, const MapCache& shelf)
        : runtime(process), maps(shelf), control(process), fan_out(process) {}

    /// For a gate that still routes a connection here: the first RouteClosed died with a process.
    void close_route(ConnectionId connection, RoomId room) {
        control.try_send(Address::gate(gate_of(connection)),
                         control::RouteClosedT{.connection = connection, .room = room});
    }

    /// For running events again whose output has been sent.
    void mute(bool is_muted) {
        control.mute(is_muted);
        fan_out.mute(is_muted);
    }

    [[nodiscard]] bool has_same_fee(const Mode& mode) const {
        return modes == nullptr || !modes->contains(mode.name) || modes->at(mode.name).fee == mode.fee;
    }

    const GameShapes& shapes_of(const GameType& type) {
        return games_.try_emplace(&type, shapes, type).first->second;
    }

    Runtime& runtime;
    const MapCache& maps;
    /// Today's, which a reload may have changed since a room opened. Null outside a host.
    const decltype(Config::modes)* modes = nullptr;
    ControlSender control;
    FanOut fan_out;
    FrameBuilder frames;
    Pathfinder pathfinder;
    /// Only the replay of an older format changes it.
    std::uint64_t search_budget = RoomWorld::search_budget;
    /// Until a recovery has shown that its run is the same as the first.
    bool withholds_results = false;
    /// For a replay, which may want the game's last state.
    std::function<void(const Game&)> on_game_over;
    shape::ShapeCache shapes;

private:
    std::map<const GameType*, GameShapes> games_;
};

}  // namespace ringside
