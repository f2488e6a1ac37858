#include "room/room_memory.h"

#include <charconv>

#include "base/error.h"
#include "base/log.h"

namespace ringside {

SharedRoomMemory::SharedRoomMemory(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::filesystem::create_directories(folder_);
    std::filesystem::remove(folder_ / "draft");
    for (const auto& entry : std::filesystem::directory_iterator{folder_}) {
        const std::string name = entry.path().filename();
        std::uint64_t id = 0;
        std::from_chars(name.data(), name.data() + name.size(), id, 16);
        try {
            segments_.emplace(RoomId{id}, Segment::open(entry.path()));
        } catch (const Failure& failure) {
            log::error({.room = RoomId{id}}, "the room is lost, and its file is deleted: {}", failure.what());
            std::filesystem::remove(entry.path());
        }
    }
}

std::filesystem::path SharedRoomMemory::path_of(RoomId room) const {
    return folder_ / fmt::format("{:016x}", raw(room));
}

RoomMemory::Region SharedRoomMemory::replace(RoomId room, std::size_t size, const Fill& fill) try {
    const bool is_new = !segments_.contains(room);
    Segment segment = Segment::open_or_create(is_new ? path_of(room) : folder_ / "draft", size, fill);
    if (!is_new) std::filesystem::rename(folder_ / "draft", path_of(room));
    return segments_.insert_or_assign(room, std::move(segment)).first->second.bytes();
} catch (const Failure& failure) {
    log::error("{}", failure.what());
    return {};
}

void SharedRoomMemory::release(RoomId room) {
    if (segments_.erase(room) != 0) std::filesystem::remove(path_of(room));
}

std::map<RoomId, RoomMemory::Region> SharedRoomMemory::survivors() {
    std::map<RoomId, Region> regions;
    for (const auto& [room, segment] : segments_) regions[room] = segment.bytes();
    return regions;
}

}  // namespace ringside
