#pragma once

#include <schema/control_generated.h>

#include <functional>
#include <memory>

#include "process/launch.h"

namespace ringside {

using RoomSummary = control::RoomSummaryT;

/// What an operator can ask of the match process, which has rings to every logic and room process.
class AdminCommands {
public:
    /// Of this host.
    virtual std::vector<RoomSummary> list_rooms() = 0;
    /// Has a room of this host take a checkpoint.
    virtual void save_room(RoomId room) = 0;
    /// In a world: has every host add its own to `layout::room_list_key(list)`.
    virtual void gather_rooms(std::uint64_t /*list*/) {}
    /// These three reach every host of a world.
    virtual void close_room(RoomId room) = 0;
    virtual void announce(const std::string& text) = 0;
    /// Has the player's shard read its record again.
    virtual void player_changed(PlayerId player, wire::KickReason reason) = 0;

protected:
    ~AdminCommands() = default;
};

/// Runs until SIGTERM or SIGINT. `serve` gets a AdminCommands that other threads may call, and whose calls
/// throw a Failure if the loop does not answer. What it returns is destroyed first.
void run_match(const Launch& launch, const std::function<std::shared_ptr<void>(AdminCommands&)>& serve);

}  // namespace ringside
