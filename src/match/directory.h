#pragma once

#include <ringside/matcher.h>
#include <schema/keys_generated.h>
#include <tsl/robin_map.h>

#include "base/address.h"
#include "base/slab.h"
#include "base/time.h"
#include "match/mode_queue.h"

namespace ringside {

/// The room processes, their rooms, and who is in them. It is a copy of what they last said.
class Directory {
public:
    struct Server {
        /// 0 until it has announced itself, and again once it misses a deadline.
        std::uint32_t capacity = 0;
        std::uint32_t rooms = 0;
    };

    struct Room {
        RoomKey key;
        std::uint8_t server = 0;
        ModeQueue* queue = nullptr;
        std::vector<std::uint64_t> players;
        std::uint16_t free_seats = 0;
        /// Asked for in Reserves that have no answer yet.
        std::uint16_t promised_seats = 0;
        std::int32_t rating = 0;
        TimePoint opened_at;
        TimePoint heard_at;
    };

    Server& server(std::size_t index) { return servers_.at(index); }

    /// The server with the fewest rooms, counting those that are still being opened.
    [[nodiscard]] std::optional<std::uint8_t> emptiest_server() const;

    RoomHandle add(Room room);
    void remove(RoomHandle handle);
    /// `none` when unknown.
    [[nodiscard]] RoomHandle find(const RoomKey& key) const;
    Slab<RoomHandle, Room>& rooms() { return rooms_; }

private:
    struct HashKey {
        std::size_t operator()(const RoomKey& key) const { return raw(key.id()) ^ key.sign(); }
    };

    std::array<Server, max_room_servers> servers_;
    Slab<RoomHandle, Room> rooms_;
    tsl::robin_map<RoomKey, RoomHandle, HashKey> by_key_;
};

}  // namespace ringside
