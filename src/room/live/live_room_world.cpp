// Joins a room to its world, if it has one.

#include "room/live/live_room.h"

namespace ringside {
namespace {

// A map of 1,024 by 1,024 tiles with its spawn points, which still fits a frame.
constexpr std::size_t max_sent_map_bytes = std::size_t{160} * 1024;

}  // namespace

World& LiveRoom::world() {
    if (!world_) throw std::logic_error{"the mode " + state_.mode.name + " has no map"};
    return *world_;
}

void LiveRoom::show(const SeatSet& audience, Message message) {
    const SeatSet reached = audience & state_.connected;
    if (reached.empty()) return;
    hash_output(state_.next_message << 16 | message.type, message.payload);
    output_.add(reached, state_.next_message++, message);
}

void LiveRoom::on_engine_input(Seat seat, Message input) {
    if (input.type != raw(wire::EngineInput::move)) throw BadInput{"that type of input is reserved"};
    if (!world_) throw BadInput{"this game has no world"};
    if (input.payload.size() != sizeof(std::uint32_t)) throw BadInput{"a move has 4 bytes"};
    const Cell target = unpack_cell(read_object<std::uint32_t>(input.payload));
    if (!world_->map().contains(target)) throw BadInput{"the target is off the map"};
    if (world_->admit_move(seat, target)) call("on_move", &Game::on_move, seat, target);
}

void LiveRoom::send_map(Seat seat) {
    if (!world_ || given_map_.contains(seat)) return;
    given_map_.insert(seat);
    const Bytes packed = world_->map().packed();
    tell(seat, packed.size() <= max_sent_map_bytes ? wire::PackedMapT{.bytes = {packed.begin(), packed.end()}}
                                                   : wire::PackedMapT{});
}

void LiveRoom::join_cluster(Seat seat) {
    const Player& player = state_.seats[seat].player;
    if (world_) world_->enter(seat, player, call("choose_spawn", &Game::choose_spawn, player));
}

void LiveRoom::tick_world() {
    if (!world_) return;
    world_->tick(state_.now);
    while (world_->has_budget()) {
        const std::optional<Seat> seat = world_->first_due_move();
        if (!seat) return;
        start_move(*seat);
    }
}

void LiveRoom::start_move(Seat seat) {
    const Cell target = world_->take_move(seat);
    unless_refused(seat, [&] { call("on_move", &Game::on_move, seat, target); });
}

void LiveRoom::run_searches() {
    apply([&] {
        // The two take turns, so that neither the game's walks nor the clients' moves keep the others
        // waiting.
        while (has_searches_due() && world_->has_budget()) {
            world_->start_queued_walk();
            if (const std::optional<Seat> seat = world_->oldest_due_move()) start_move(*seat);
        }
    });
}

}  // namespace ringside
