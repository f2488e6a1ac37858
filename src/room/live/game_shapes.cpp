#include "room/live/game_shapes.h"

namespace ringside {
namespace {

shape::Hash hash_or_none(const shape::Shape* shape) {
    return shape != nullptr ? shape->hash() : shape::Hash::none;
}

}  // namespace

GameShapes::GameShapes(shape::ShapeCache& shapes, const GameType& type)
    : shapes_(shapes),
      lobby_(type.create_lobby ? type.create_lobby() : nullptr),
      state_(type.describe_state != nullptr ? &shapes.own(type.describe_state) : nullptr),
      saved_data_(lobby_ ? shape::shape_of(shapes, *lobby_) : nullptr),
      own_{shapes.own(description_of<SavedRoom>).hash(), hash_or_none(state_), hash_or_none(saved_data_),
           lobby_ ? lobby_->version() : 0} {}

Buffer GameShapes::read_saved_data(std::uint32_t version, shape::Hash shape, Buffer bytes) const {
    if (!lobby_ || version == 0 || bytes.empty()) return bytes;
    if (version != own_.saved_version)
        return shape::bring_up_to_date(shapes_, *lobby_, {version, shape, std::move(bytes)}).bytes;
    if (saved_data_ == nullptr || shape == shape::Hash::none || shape == own_.saved_data) return bytes;
    return shapes_.read_known_fields(shapes_.at(shape), bytes, *saved_data_);
}

SavedRoom& GameShapes::bring_up_to_date(SavedRoom& room) const {
    const CheckpointShapes& written = room.shapes;
    for (SeatState& seat : room.state.seats) {
        Buffer& saved = seat.player.saved_bytes;
        saved = read_saved_data(written.saved_version, written.saved_data, std::move(saved));
    }
    if (room.game && state_ != nullptr && written.state != shape::Hash::none && written.state != own_.state) {
        shape::Reading reading = shapes_.read(written.state, *room.game, room.game_aside, *state_);
        room.game = std::move(reading.bytes);
        room.game_aside = std::move(reading.aside);
    }
    room.shapes = own_;
    return room;
}

void GameShapes::prune(std::vector<shape::Shaped>& aside, Bytes state) const {
    if (state_ != nullptr) shapes_.prune(aside, *state_, state);
}

}  // namespace ringside
