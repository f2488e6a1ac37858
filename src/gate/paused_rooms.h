#pragma once

#include <ringside/ids.h>

#include <map>
#include <vector>

#include "base/time.h"

namespace ringside {

/// The rooms that have asked for no more inputs for now, and the connections that wait for each.
class PausedRooms {
public:
    /// A room is remembered for `memory` after its pause, and after a connection last waited for it.
    explicit PausedRooms(Duration memory) : memory_(memory) {}

    void pause(RoomId room, TimePoint until) { rooms_[room].until = until; }

    [[nodiscard]] bool is_paused(RoomId room, TimePoint now) const {
        const auto found = rooms_.find(room);
        return found != rooms_.end() && now < found->second.until;
    }
    /// It was paused lately, so its players may still have inputs piled up.
    [[nodiscard]] bool remembers(RoomId room) const { return rooms_.contains(room); }

    void add_waiting(RoomId room, ConnectionId connection) { rooms_[room].waiting.push_back(connection); }

    /// Appends to `released` the connections that wait for a room whose pause is over, oldest first.
    void release(TimePoint now, std::vector<ConnectionId>& released) {
        for (auto& [id, room] : rooms_) {
            if (now < room.until || room.waiting.empty()) continue;
            released.insert(released.end(), room.waiting.begin(), room.waiting.end());
            room.waiting.clear();
            room.until = now;
        }
        std::erase_if(rooms_, [&](const auto& entry) { return entry.second.until + memory_ <= now; });
    }

private:
    struct Pause {
        TimePoint until;
        std::vector<ConnectionId> waiting;
    };

    Duration memory_;
    std::map<RoomId, Pause> rooms_;
};

}  // namespace ringside
