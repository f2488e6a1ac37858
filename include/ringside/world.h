#pragma once

#include <ringside/map.h>
#include <ringside/seats.h>

#include <algorithm>

namespace ringside {

/// Counted from 1 in each room.
enum class ThingId : std::uint32_t { none = 0 };

/// Something that lies on the map, such as a pickup. Clients hear of it only while they can see it.
struct Thing {
    ThingId id = ThingId::none;
    /// For the game to choose.
    std::uint16_t kind = 0;
    Cell cell;
};

/// The square of the straight distance, in cells.
constexpr std::int64_t distance_squared(Cell one, Cell other) {
    const std::int64_t across = one.x - other.x;
    const std::int64_t down = one.y - other.y;
    return across * across + down * down;
}

constexpr bool is_within(Cell one, Cell other, std::int64_t cells) {
    return distance_squared(one, other) <= cells * cells;
}

/// A cell up to `reach` away along each axis, and on a map of this size.
constexpr Cell random_cell_near(Cell centre, std::int64_t reach, std::uint32_t width, std::uint32_t height,
                                std::uint64_t random) {
    const auto shifted = [&](std::int64_t from, std::uint64_t bits, std::int64_t size) {
        const auto offset =
            static_cast<std::int64_t>(bits % static_cast<std::uint64_t>(2 * reach + 1)) - reach;
        return static_cast<std::uint16_t>(std::clamp<std::int64_t>(from + offset, 0, size - 1));
    };
    return {shifted(centre.x, random & 0xFFFF, width), shifted(centre.y, random >> 16, height)};
}

/// A room's map, and who walks on it and sees whom. The engine sends each change to its viewers.
///
/// A seat with no player, a cell off the map or a value out of range throws, which ends the room.
class World {
public:
    [[nodiscard]] virtual const Map& map() const = 0;

    /// As of this tick.
    [[nodiscard]] virtual Cell cell_of(Seat seat) const = 0;
    [[nodiscard]] virtual SeatSet walking() const = 0;
    /// The players who walked or were placed in this tick.
    [[nodiscard]] virtual SeatSet moved() const = 0;
    /// Everyone who sees the player, including that player. Sight is mutual.
    [[nodiscard]] virtual SeatSet viewers(Seat seat) const = 0;

    /// By a shortest route, to `target` or else to the nearest cell that can be reached.
    /// After several long searches in one tick or input, the walk starts a moment later. The player counts as
    /// `walking` meanwhile.
    virtual void walk(Seat seat, Cell target) = 0;
    virtual void stop(Seat seat) = 0;
    /// Puts the player on `cell`, standing still. A player must fit there.
    virtual void place(Seat seat, Cell cell) = 0;
    /// In cells a second, from 1 to `max_speed`. A walk keeps its target and gets a new arrival time.
    virtual void set_speed(Seat seat, unsigned speed) = 0;

    /// In no particular order, and valid until one is added or removed.
    [[nodiscard]] virtual std::span<const Thing> things() const = 0;
    /// A room holds up to `max_things`.
    virtual ThingId add_thing(std::uint16_t kind, Cell cell) = 0;
    /// Does nothing for a thing that is already gone.
    virtual void remove_thing(ThingId thing) = 0;

protected:
    ~World() = default;
};

}  // namespace ringside
