#include "match/directory.h"

namespace ringside {

std::optional<std::uint8_t> Directory::emptiest_server() const {
    const Server* best = nullptr;
    for (const Server& server : servers_) {
        if (server.rooms >= server.capacity) continue;
        if (best == nullptr || server.rooms < best->rooms) best = &server;
    }
    if (best == nullptr) return std::nullopt;
    return static_cast<std::uint8_t>(best - servers_.data());
}

RoomHandle Directory::add(Room room) {
    ++server(room.server).rooms;
    ++room.queue->users;
    const RoomKey key = room.key;
    return by_key_[key] = rooms_.insert(std::move(room));
}

void Directory::remove(RoomHandle handle) {
    --server(rooms_[handle].server).rooms;
    --rooms_[handle].queue->users;
    by_key_.erase(rooms_[handle].key);
    rooms_.erase(handle);
}

RoomHandle Directory::find(const RoomKey& key) const {
    const auto found = by_key_.find(key);
    return found != by_key_.end() ? found->second : RoomHandle::none;
}

}  // namespace ringside
