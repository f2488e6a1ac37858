#include "admin/stored_rooms.h"

#include <fmt/format.h>

#include "persist/redis/reply.h"
#include "room/journal/journal.h"
#include "room/replay/replay_file.h"

namespace ringside {

StoredRooms::StoredRooms(const RunDirectory& run) : run_(run) {
    for (const std::string& text : SharedRoomMemory::shapes_in(run.path())) shapes_.add(text);
}

std::optional<StoredRooms::Checkpoint> StoredRooms::read(Address process, RoomId room) try {
    const Segment segment =
        Segment::open(SharedRoomMemory::path_of(run_.journals(process), room), Segment::Access::read_only);
    if (segment.bytes().size() < Journal::least_region_bytes) return std::nullopt;
    HeapRoomMemory unused;
    const Journal journal{unused, room, segment.bytes()};
    const std::uint32_t sequence = journal.sequence();
    Bytes events = journal.events();
    const std::optional<RoomEvent> first = take_event(events);
    if (!first) return std::nullopt;
    const Buffer copy{first->bytes.begin(), first->bytes.end()};
    // A journal has two slots, and overwrites one only after its sequence has risen. So this detects a torn
    // copy.
    if (journal.sequence() != sequence) return std::nullopt;
    return Checkpoint{sequence, read_checkpoint(shapes_, copy)};
} catch (const std::runtime_error&) {
    return std::nullopt;
}

std::string StoredRooms::text_of_shape(shape::Hash hash) const {
    const shape::Shape* found = shapes_.find(hash);
    return found != nullptr ? found->text() : "";
}

std::vector<Build> StoredRooms::builds_of(Address process) {
    std::map<std::pair<std::string, shape::Hash>, Build> builds;
    std::error_code missing;
    for (const auto& file : std::filesystem::directory_iterator{run_.journals(process), missing}) {
        const auto stored = read(
            process, RoomId{parse_number<std::uint64_t>(file.path().filename().string(), 16).value_or(0)});
        if (!stored || stored->room.state.closed) continue;
        const RoomState& state = stored->room.state;
        const CheckpointShapes& shapes = stored->room.shapes;
        const Build::Game game{state.game_version, text_of_shape(shapes.state), shapes.saved_version,
                               text_of_shape(shapes.saved_data)};
        builds[{state.mode.game, shapes.state}] = {.room_format = replay_format,
                                                   .games = {{state.mode.game, game}}};
    }
    std::vector<Build> all;
    all.reserve(builds.size());
    for (auto& [key, build] : builds) all.push_back(std::move(build));
    return all;
}

shape::Json StoredRooms::as_json(const SavedRoom& room) const {
    const RoomState& state = room.state;
    shape::Json players = shape::Json::array();
    for (const Seat seat : state.joined) {
        const Player& player = state.seats.at(seat).player;
        const Bytes saved = player.saved_bytes;
        players.push_back(
            {{"seat", seat},
             {"player", player.id},
             {"name", player.name},
             {"team", player.team},
             {"bot", player.is_bot},
             {"saved",
              saved.empty() ? nullptr : shape::to_json_or_hex(shapes_.find(room.shapes.saved_data), saved)}});
    }
    return {
        {"room", fmt::format("{:016x}", raw(state.key.id()))},
        {"mode", state.mode.name},
        {"game", state.mode.game},
        {"time_ms", state.now.count()},
        {"players", players},
        {"state", room.game ? shape::to_json_or_hex(shapes_.find(room.shapes.state), *room.game) : nullptr}};
}

}  // namespace ringside
