// Who sees whom, and what they are told of it.

#include "base/bytes.h"
#include "world/room_world.h"

namespace ringside {
namespace {

using wire::Change;

/// Packed closely, for the loops over pairs.
struct Spot {
    Cell cell;
    Seat seat;
};

}  // namespace

void RoomWorld::refresh_sight(const SeatSet& movers) {
    std::array<Spot, max_room_size> storage;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    std::size_t count = 0;
    for (const Seat seat : movers) storage[count++] = {state_.bodies[seat].cell, seat};
    const std::span<const Spot> moving{storage.data(), count};
    for (const Seat seat : state_.present - movers) storage[count++] = {state_.bodies[seat].cell, seat};

    for (std::size_t first = 0; first < moving.size(); ++first) {
        const Spot one = storage[first];
        SeatSet& viewers = state_.bodies[one.seat].viewers;
        for (const Spot other : std::span{storage}.subspan(first + 1, count - first - 1)) {
            const bool saw = viewers.contains(other.seat);
            if (sees(one.cell, other.cell, saw) == saw) continue;
            viewers.toggle(other.seat);
            state_.bodies[other.seat].viewers.toggle(one.seat);
            const Change change = saw ? Change::disappeared : Change::appeared;
            show({other.seat}, sighting(one.seat, change));
            show({one.seat}, sighting(other.seat, change));
        }
    }
    for (std::size_t index = 0; index < state_.things.size(); ++index) {
        const Thing thing = state_.things[index];
        SeatSet& viewers = state_.thing_viewers[index];
        for (const Spot mover : moving) {
            const bool saw = viewers.contains(mover.seat);
            if (sees(mover.cell, thing.cell, saw) == saw) continue;
            viewers.toggle(mover.seat);
            show({mover.seat}, sighting(thing, saw ? Change::disappeared : Change::appeared));
        }
    }
}

void RoomWorld::exit(Seat seat) {
    if (!state_.present.contains(seat)) return;
    const SeatSet others = viewers(seat) - SeatSet{seat};
    show(others, sighting(seat, Change::disappeared));
    for (const Seat other : others) body(other).viewers.erase(seat);
    for (SeatSet& viewers : state_.thing_viewers) viewers.erase(seat);
    for (SeatSet* set : {&state_.present, &state_.walking, &state_.moved, &state_.wanting}) set->erase(seat);
}

void RoomWorld::send_view(Seat seat) {
    std::vector<wire::Sighting> view;
    for (const Seat other : viewers(seat)) view.push_back(sighting(other, Change::appeared));
    for (std::size_t index = 0; index < state_.things.size(); ++index) {
        if (state_.thing_viewers[index].contains(seat))
            view.push_back(sighting(state_.things[index], Change::appeared));
    }
    sink_.show({seat},
               {raw(wire::EngineMessage::view),
                {reinterpret_cast<const std::uint8_t*>(view.data()), view.size() * sizeof(wire::Sighting)}});
}

wire::Sighting RoomWorld::sighting(Seat seat, Change change) const {
    const Body& seen = state_.bodies[seat];
    const ShortTime now = shorten(state_.now);
    // One who has left sight is named, and no more.
    if (change == Change::disappeared) return {raw(seen.player), 0, 0, 0, 0, now, 0, seat, 0, 0, change};
    // An arrival long ago would look like one to come, once the clock has wrapped.
    const bool walks = state_.walking.contains(seat);
    const std::uint64_t attribute = pack(seen.stop) | std::uint64_t{walks ? seen.arrives_at : now} << 32;
    return {raw(seen.player),
            attribute,
            pack(walks ? seen.from : seen.stop),
            pack(walks ? seen.asked : seen.stop),
            pack(seen.cell),
            now,
            seen.speed,
            seat,
            seen.team,
            seen.serial,
            change};
}

wire::Sighting RoomWorld::sighting(const Thing& thing, Change change) const {
    return {raw(thing.id), 0, 0, 0, pack(thing.cell), shorten(state_.now), 0, no_seat, thing.kind, 0, change};
}

void RoomWorld::show(const SeatSet& audience, const wire::Sighting& sighting) {
    sink_.show(audience, {raw(wire::EngineMessage::sightings), object_bytes(sighting)});
}

}  // namespace ringside
