#pragma once

#include "base/bytes.h"
#include "base/time.h"
#include "world/sight.h"
#include "world/walk.h"

namespace ringside {

/// All that a room's world must save. Routes are computed again from this state.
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
    /// The seats whose move to `wanted` has not started yet.
    SeatSet wanting;
    std::vector<Thing> things;
    /// In the order of `things`.
    std::vector<SeatSet> thing_viewers;
    std::uint32_t things_made = 0;
    std::uint32_t spawned = 0;
};

/// A walk whose search did not fit the budget of the event that asked for it.
struct QueuedWalk {
    Seat seat = no_seat;
    Cell target;
};
/// Oldest first, with each seat at most once.
using WalkQueue = std::vector<QueuedWalk>;

/// The server's side of one room's world.
class RoomWorld final : public World {
public:
    /// How much searching one event may do, so that no event holds its process for long: about 8 ms.
    static constexpr std::uint64_t search_budget = std::uint64_t{4} * Pathfinder::move_budget;
    static constexpr std::uint64_t no_search_budget = UINT64_MAX;

    /// `state` is either new, or left by an earlier RoomWorld on this map, in which case `restore` must
    /// follow. All arguments but `map` must outlive the RoomWorld.
    RoomWorld(WorldState& state, Map map, const Mode& mode, Pathfinder& pathfinder, SightSink& sink);
    RoomWorld(const RoomWorld&) = delete;
    RoomWorld& operator=(const RoomWorld&) = delete;

    /// `routes` is what `save_routes` wrote. If it is empty, every route is searched again.
    void restore(WalkQueue queued_walks, Bytes routes);
    void save_routes(Buffer& out) const;
    [[nodiscard]] const WalkQueue& queued_walks() const { return queued_walks_; }

    /// Once searches have used `budget`, further walks and moves wait for a later event.
    void begin_event(std::uint64_t budget) { budget_left_ = budget; }
    [[nodiscard]] bool has_budget() const { return budget_left_ != 0; }
    /// Whether a walk or a move waits only for budget.
    [[nodiscard]] bool has_searches_due() const;
    /// Starts the oldest queued walk, if there is one.
    void start_queued_walk();

    /// With no cell, on the next spawn point.
    void enter(Seat seat, const Player& player, std::optional<Cell> cell);
    void exit(Seat seat);
    /// Moves the walkers, and then refreshes sight.
    void tick(Millis now);
    void send_view(Seat seat) { sight_.send_view(seat); }

    /// False when the move must wait, because the client moved too recently or other searches are due. A
    /// later `take_move` then returns the client's latest target.
    bool admit_move(Seat seat, Cell target);
    /// Among the seats whose move is due, these give the lowest seat and the longest-waiting seat.
    [[nodiscard]] std::optional<Seat> first_due_move() const;
    [[nodiscard]] std::optional<Seat> oldest_due_move() const;
    Cell take_move(Seat seat);

    [[nodiscard]] const Map& map() const override { return map_; }
    [[nodiscard]] Cell cell_of(Seat seat) const override { return body(seat).cell; }
    [[nodiscard]] SeatSet walking() const override;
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

    [[nodiscard]] Body& body(Seat seat) const;
    [[nodiscard]] std::uint64_t cost_left(const Body& walker) const;
    void start_walk(Seat seat, Cell target, std::uint32_t head_start);
    void queue_walk(Seat seat, Cell target);
    void cancel_queued_walk(Seat seat);
    void stand(Seat seat, Cell cell);
    void announce(Seat seat);

    WorldState& state_;
    Map map_;
    const Mode& mode_;
    Pathfinder& pathfinder_;
    Sight sight_;
    /// Indexed by seat, and valid only while that player is walking.
    std::vector<Walk> walks_;
    WalkQueue queued_walks_;
    std::uint64_t budget_left_ = search_budget;
};

}  // namespace ringside
