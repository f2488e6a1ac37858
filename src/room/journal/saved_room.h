#pragma once

#include "room/live/room_state.h"
#include "shape/shape_cache.h"

namespace ringside {

/// The shapes that a checkpoint was written in. Every checkpoint starts with these, so they never change.
struct CheckpointShapes {
    shape::Hash room = shape::Hash::none;
    /// `none` where the game reads its bytes by itself.
    shape::Hash state = shape::Hash::none;
    shape::Hash saved_data = shape::Hash::none;
    /// The version of the lobby that the seats' saved data is for. 0: the game has no lobby.
    std::uint32_t saved_version = 0;

    bool operator==(const CheckpointShapes&) const = default;
};

/// A checkpoint. Its fields are read by name, at any depth, so a later release may add or reorder them.
struct SavedRoom {
    CheckpointShapes shapes;
    RoomState state;
    /// Empty while there is no game.
    std::optional<Buffer> game;
    /// Fields of the game's state that only a later binary has.
    std::vector<shape::Shaped> game_aside;
    WalkQueue queued_walks;
};

/// These throw std::runtime_error if the bytes make no sense, or name a shape that `shapes` lacks.
CheckpointShapes read_checkpoint_shapes(Bytes checkpoint);
SavedRoom read_checkpoint(shape::ShapeCache& shapes, Bytes checkpoint);

/// Converts a checkpoint of replay format 1, which has no shapes, to the current format.
Buffer convert_format_1_checkpoint(shape::ShapeCache& shapes, Bytes checkpoint);

}  // namespace ringside
