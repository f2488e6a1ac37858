#pragma once

#include <ringside/lobby.h>

#include "shape/shape_cache.h"

namespace ringside::shape {

/// What a game keeps for one player.
struct SavedData {
    /// The lobby's version. 0: nothing is stored yet.
    std::uint32_t version = 0;
    /// `none` for data of Redis format 1, and for a lobby that handles raw bytes.
    Hash shape = Hash::none;
    Buffer bytes;
    /// See Reading::aside.
    std::vector<Shaped> aside;
};

/// The value of the field `data:GAME` in Redis.
Buffer encode_saved(const SavedData& data);
/// Throws Unreadable.
SavedData decode_saved(Bytes stored);

/// Null for a lobby that handles raw bytes.
const Shape* shape_of(ShapeCache& shapes, const Lobby& lobby);

/// The data in the lobby's own version and shape. From an earlier version this runs the game's `migrate`, and
/// passes on whatever that throws. Otherwise it throws Unreadable.
SavedData bring_up_to_date(ShapeCache& shapes, Lobby& lobby, SavedData data);

}  // namespace ringside::shape
