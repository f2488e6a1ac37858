#pragma once

#include <ringside/matcher.h>
#include <schema/keys_generated.h>
#include <tsl/robin_map.h>

#include <map>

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
        Address server;
        ModeQueue* queue = nullptr;
        bool has_players = false;
        std::uint16_t free_seats = 0;
        /// Asked for in Reserves that have no answer yet.
        std::uint16_t promised_seats = 0;
        std::int32_t rating = 0;
        TimePoint opened_at;
        TimePoint heard_at;
    };

    std::map<Address, Server>& servers() { return servers_; }
    /// The server with the fewest rooms, counting those that are still being opened. One on `preferred` wins
    /// unless it has over a sixteenth more.
    [[nodiscard]] std::optional<Address> emptiest_server(HostId preferred) const;

    RoomHandle add(Room room);
    void remove(RoomHandle handle);
    /// `none` when unknown.
    [[nodiscard]] RoomHandle find(const RoomKey& key) const;
    Slab<RoomHandle, Room>& rooms() { return rooms_; }

private:
    struct HashKey {
        std::size_t operator()(const RoomKey& key) const { return raw(key.id()) ^ key.sign(); }
    };

    std::map<Address, Server> servers_;
    Slab<RoomHandle, Room> rooms_;
    tsl::robin_map<RoomKey, RoomHandle, HashKey> by_key_;
};

}  // namespace ringside
