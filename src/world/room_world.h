#pragma once

#include <ringside/game.h>
#include <schema/client_generated.h>

#include "base/time.h"
#include "world/walk.h"

namespace ringside {

/// All that a room's world must save. Routes follow from it.
struct WorldState {
    struct Body {
        SeatSet viewers;
        Cell cell;
        Cell from;
        Cell asked;
        Cell stop;
        ShortTime arrives_at = 0;
        std::uint16_t speed = 0;
        std::uint8_t team = 0;
        std::uint8_t serial = 0;
        PlayerId player = PlayerId::none;
        /// A client's move waits until then, which bounds the searches that one client can cause.
        Millis may_move_at{};
        Cell wanted;
    };

    Millis now{};
    std::vector<Body> bodies;
    SeatSet present;
    SeatSet walking;
    SeatSet moved;
    /// Those whose `wanted` is waiting.
    SeatSet wanting;
    std::vector<Thing> things;
    /// In the order of `things`.
    std::vector<SeatSet> thing_viewers;
    std::uint32_t things_made = 0;
    std::uint32_t spawned = 0;
};

/// Takes a world's messages.
class SightSink {
public:
    virtual void show(const SeatSet& audience, Message message) = 0;

protected:
    ~SightSink() = default;
};

/// The server's side of one room's world.
class RoomWorld final : public World {
public:
    /// `state` is new, or as an earlier RoomWorld on this map left it. All but `map` must outlive this.
    RoomWorld(WorldState& state, Map map, const Mode& mode, Pathfinder& pathfinder, SightSink& sink);
    RoomWorld(const RoomWorld&) = delete;
    RoomWorld& operator=(const RoomWorld&) = delete;
    ~RoomWorld() = default;

    /// With no cell, on the next spawn point.
    void enter(Seat seat, const Player& player, std::optional<Cell> cell);
    void exit(Seat seat);
    /// Moves the walkers, and then refreshes sight.
    void tick(Millis now);
    /// Sends all that the player sees.
    void send_view(Seat seat);

    /// False when the client has moved too lately. `take_due_move` then gives the latest target.
    bool admit_move(Seat seat, Cell target);
    std::optional<std::pair<Seat, Cell>> take_due_move();

    [[nodiscard]] const Map& map() const override { return map_; }
    [[nodiscard]] Cell cell_of(Seat seat) const override { return body(seat).cell; }
    [[nodiscard]] SeatSet walking() const override { return state_.walking; }
    [[nodiscard]] SeatSet moved() const override { return state_.moved; }
    [[nodiscard]] SeatSet viewers(Seat seat) const override { return body(seat).viewers; }
    void walk(Seat seat, Cell target) override;
    void stop(Seat seat) override;
    void place(Seat seat, Cell cell) override;
    void set_speed(Seat seat, unsigned speed) override;
    [[nodiscard]] std::span<const Thing> things() const override { return state_.things; }
    ThingId add_thing(std::uint16_t kind, Cell cell) override;
    void remove_thing(ThingId thing) override;

private:
    using Body = WorldState::Body;

    // room_world.cpp: movement.
    [[nodiscard]] Body& body(Seat seat) const;
    [[nodiscard]] std::uint64_t cost_left(const Body& walker) const;
    void set_off(Seat seat, Cell target, std::uint32_t head_start);
    void stand(Seat seat, Cell cell);
    void announce(Seat seat);

    // room_world_sight.cpp
    void refresh_sight(const SeatSet& movers);
    [[nodiscard]] wire::Sighting sighting(Seat seat, wire::Change change) const;
    [[nodiscard]] wire::Sighting sighting(const Thing& thing, wire::Change change) const;
    void show(const SeatSet& audience, const wire::Sighting& sighting);

    WorldState& state_;
    Map map_;
    const Mode& mode_;
    Pathfinder& pathfinder_;
    SightSink& sink_;
    /// The squares of the distances at which sight begins and ends.
    std::array<std::int64_t, 2> reach_;
    /// By seat, and valid for those who are walking.
    std::vector<Walk> walks_;
};

}  // namespace ringside
