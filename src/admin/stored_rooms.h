#pragma once

#include "admin/build.h"
#include "room/journal/saved_room.h"
#include "shape/json.h"
#include "shm/run_directory.h"

namespace ringside {

/// The checkpoints of a host's rooms, read from outside their processes. It needs none of their games.
class StoredRooms {
public:
    struct Checkpoint {
        /// Rises with each checkpoint of the room.
        std::uint32_t sequence = 0;
        SavedRoom room;
    };

    explicit StoredRooms(const RunDirectory& run);

    /// Empty if the room is gone, or cannot be read.
    std::optional<Checkpoint> read(Address process, RoomId room);
    /// The builds that wrote the process's rooms, each with one game.
    std::vector<Build> builds_of(Address process);
    /// The room, its players and its game's state.
    [[nodiscard]] shape::Json as_json(const SavedRoom& room) const;

private:
    [[nodiscard]] std::string text_of_shape(shape::Hash hash) const;

    const RunDirectory& run_;
    shape::ShapeCache shapes_;
};

}  // namespace ringside
