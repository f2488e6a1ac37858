#pragma once

#include <ringside/server.h>

#include "room/journal/saved_room.h"
#include "shape/saved_data.h"

namespace ringside {

/// The shapes of one game in this build, and the conversion of what another build wrote.
class GameShapes {
public:
    GameShapes(shape::ShapeCache& shapes, const GameType& type);

    [[nodiscard]] const CheckpointShapes& own() const { return own_; }

    /// A seat's copy of the player's data, for reading only. It may run the game's `migrate`, and throws if
    /// the data cannot be read. With no `version`, the bytes stay as they are.
    [[nodiscard]] Buffer read_saved_data(std::uint32_t version, shape::Hash shape, Buffer bytes) const;
    /// The same for the game's state and the seats' data. Throws likewise.
    SavedRoom& bring_up_to_date(SavedRoom& room) const;
    /// See ShapeCache::prune.
    void prune(std::vector<shape::Shaped>& aside, Bytes state) const;

private:
    shape::ShapeCache& shapes_;
    /// Each of these three is null if the game has no such part.
    std::unique_ptr<Lobby> lobby_;
    const shape::Shape* state_;
    const shape::Shape* saved_data_;
    CheckpointShapes own_;
};

}  // namespace ringside
