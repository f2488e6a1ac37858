#pragma once

#include <schema/keys_generated.h>
#include <tsl/robin_map.h>

#include "base/slab.h"
#include "match/mode_queues.h"

namespace ringside {

/// The room processes and their rooms, as the processes last described them.
class Directory {
public:
    struct Server {
        /// 0 until the process has announced itself, and again after it misses a deadline.
        std::uint32_t capacity = 0;
        std::uint32_t rooms = 0;
    };

    struct Room {
        RoomKey key;
        Address server;
        ModeQueue* queue = nullptr;
        bool has_players = false;
        std::uint16_t free_seats = 0;
        /// The seats of reservations that have no answer yet.
        std::uint16_t promised_seats = 0;
        std::int32_t rating = 0;
        TimePoint opened_at;
        TimePoint heard_at;
    };

    std::map<Address, Server>& servers() { return servers_; }
    /// The room process with the fewest rooms, counting those that are being opened. A process on the host
    /// `preferred` is chosen even if it has up to 1/16 more, so that fewer players change hosts.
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
