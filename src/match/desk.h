#pragma once

#include <schema/client_generated.h>

#include <functional>
#include <memory>

#include "process/launch.h"

namespace ringside {

struct RoomSummary {
    RoomId id = RoomId::none;
    std::string mode;
    unsigned process = 0;
    bool is_private = false;
    Millis age{};
    std::vector<std::uint64_t> players;
};

/// What an operator can ask of the match process, which has rings to every logic and room process.
class Desk {
public:
    virtual std::vector<RoomSummary> list_rooms() = 0;
    /// False when there is no such room.
    virtual bool close_room(RoomId room) = 0;
    virtual void announce(const std::string& text) = 0;
    /// Has the player's shard read its record again.
    virtual void player_changed(PlayerId player, wire::KickReason reason) = 0;

protected:
    ~Desk() = default;
};

/// Runs until SIGTERM or SIGINT. `serve` gets a Desk that other threads may call, and whose calls throw a
/// Failure if the loop does not answer. What it returns is destroyed first.
void run_match(const Launch& launch, const std::function<std::shared_ptr<void>(Desk&)>& serve);

}  // namespace ringside
