#pragma once

#include <map>

#include "match/admin_commands.h"
#include "service/control.h"

namespace ringside {

/// Rooms as the operator sees them, from what their processes last said. It has those of removed modes too.
class RoomList {
public:
    void note(Address server, const control::RoomStatusT& status, TimePoint now) {
        if (!status.closed) {
            rooms_[status.room.id()] = {server, now - Millis{status.age_ms}, status};
        } else if (!status.mode.empty() || status.serial == 0) {
            // A process that takes no players calls any room closed to a Reserve.
            rooms_.erase(status.room.id());
        }
    }

    void forget(Address server) {
        std::erase_if(rooms_, [server](const auto& entry) { return entry.second.server == server; });
    }

    [[nodiscard]] std::vector<RoomSummary> summaries(TimePoint now) const {
        std::vector<RoomSummary> all;
        all.reserve(rooms_.size());
        for (const auto& [id, room] : rooms_) {
            all.push_back({.id = id,
                           .mode = room.status.mode,
                           .process = room.server.index,
                           .is_private = !room.status.code.empty(),
                           .age_ms = static_cast<std::uint64_t>((now - room.opened_at) / 1ms),
                           .players = room.status.players});
        }
        return all;
    }

    /// Sends a CloseRoom or a SaveRoom to the room's process, if there is such a room.
    template <class Message>
    void tell(RoomId id, ControlSender& control) const {
        if (const auto found = rooms_.find(id); found != rooms_.end())
            control.send(found->second.server, Message{.room = found->second.status.room});
    }

private:
    struct Room {
        Address server;
        TimePoint opened_at;
        control::RoomStatusT status;
    };

    std::map<RoomId, Room> rooms_;
};

}  // namespace ringside
