// The bots that fill empty seats, and those that `ringside bots` runs as clients.

#include "big_challenge.h"

namespace big_challenge {
namespace {

using namespace ringside;

constexpr int roaming = 40;

/// The pickup within `sight` that pays best for the walk.
std::optional<Cell> best_pickup(std::span<const Thing> pickups, Cell from, std::int64_t sight) {
    const auto effort = [&](const Thing& pickup) {
        return is_within(from, pickup.cell, sight)
                   ? distance_squared(from, pickup.cell) / std::max<int>(pickup.kind, 1)
                   : INT64_MAX;
    };
    const auto best = std::ranges::min_element(pickups, {}, effort);
    return best != pickups.end() && effort(*best) != INT64_MAX ? std::optional{best->cell} : std::nullopt;
}

}  // namespace

void BigChallenge::play_bot(Room& room, Seat seat) {
    World& world = room.world();
    // A bot picks a target only about once a second, or when it has arrived, so that people can beat it.
    if (room.random(world.walking().contains(seat) ? 10 : 4) != 0) return;
    for (const Seat other : world.viewers(seat)) {
        const bool leads = state.contestants[other].points > state.contestants[seat].points;
        if (leads && strike(room, seat, other, room.random(4) == 0) == nullptr) break;
    }
    const Cell here = world.cell_of(seat);
    if (const std::optional<Cell> pickup = best_pickup(world.things(), here, room.mode().world.sight)) {
        on_move(room, seat, *pickup);
    } else if (!world.walking().contains(seat)) {
        on_move(room, seat,
                random_cell_near(here, roaming, world.map().width(), world.map().height(),
                                 room.random(UINT32_MAX)));
    }
}

Collector::Action Collector::play(const BotTurn& turn) {
    const SeenPlayer* self = turn.world != nullptr ? turn.world->find(turn.player) : nullptr;
    if (self == nullptr) return {};
    const std::optional<Cell> pickup = best_pickup(turn.world->things(), self->stop, max_map_side);
    if (pickup && *pickup != self->asked) return *pickup;
    // Each turn is a new move, as from a finger that steers.
    return random_cell_near(pickup.value_or(self->stop), pickup ? 2 : roaming, turn.world->width(),
                            turn.world->height(), turn.random);
}

}  // namespace big_challenge
