#include "room/journal/room_memory.h"

#include <fstream>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "shape/shape.h"

namespace ringside {

SharedRoomMemory::SharedRoomMemory(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::filesystem::create_directories(folder_);
    std::filesystem::remove(folder_ / "draft");
    for (const auto& entry : std::filesystem::directory_iterator{folder_}) {
        const RoomId room{parse_number<std::uint64_t>(entry.path().filename().string(), 16).value_or(0)};
        try {
            segments_.emplace(room, Segment::open(entry.path()));
        } catch (const Failure& failure) {
            log::error({.room = room}, "the room is lost, and its file is deleted: {}", failure.what());
            std::filesystem::remove(entry.path());
        }
    }
}

std::filesystem::path SharedRoomMemory::path_of(const std::filesystem::path& folder, RoomId room) {
    return folder / fmt::format("{:016x}", raw(room));
}

RoomMemory::Region SharedRoomMemory::replace(RoomId room, std::size_t size, const Fill& fill) try {
    const bool is_new = !segments_.contains(room);
    Segment segment =
        Segment::open_or_create(is_new ? path_of(folder_, room) : folder_ / "draft", size, fill);
    if (!is_new) std::filesystem::rename(folder_ / "draft", path_of(folder_, room));
    return segments_.insert_or_assign(room, std::move(segment)).first->second.bytes();
} catch (const Failure& failure) {
    log::error("{}", failure.what());
    return {};
}

void SharedRoomMemory::release(RoomId room) {
    if (segments_.erase(room) != 0) std::filesystem::remove(path_of(folder_, room));
}

std::map<RoomId, RoomMemory::Region> SharedRoomMemory::survivors() {
    std::map<RoomId, Region> regions;
    for (const auto& [room, segment] : segments_) regions[room] = segment.bytes();
    return regions;
}

void SharedRoomMemory::keep_shape(const std::string& text) {
    const std::filesystem::path shapes = folder_.parent_path() / "shapes";
    const std::filesystem::path file = shapes / fmt::format("{:016x}", raw(shape::hash_of(text)));
    // A restart must succeed on a full disk, so an existing file is not written again.
    if (std::filesystem::exists(file)) return;
    std::filesystem::create_directories(shapes);
    if (!(std::ofstream{folder_ / "draft"} << text << std::flush))
        fail_with_errno("cannot write " + file.string());
    std::filesystem::rename(folder_ / "draft", file);
}

std::set<std::string> SharedRoomMemory::shapes_in(const std::filesystem::path& run_directory) {
    std::set<std::string> texts;
    std::error_code missing;
    for (const auto& file : std::filesystem::directory_iterator{run_directory / "shapes", missing}) {
        if (std::string text; std::getline(std::ifstream{file.path()}, text)) texts.insert(std::move(text));
    }
    return texts;
}

}  // namespace ringside
