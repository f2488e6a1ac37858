#pragma once

#include <ringside/game.h>
#include <schema/client_generated.h>

namespace ringside {

struct WorldState;

/// Takes a world's messages.
class SightSink {
public:
    virtual void show(const SeatSet& audience, Message message) = 0;

protected:
    ~SightSink() = default;
};

/// Keeps the sets of viewers in a world's state, and tells each player what appears, moves and disappears.
class Sight {
public:
    /// `range` is in cells.
    Sight(WorldState& state, std::int64_t range, SightSink& sink);

    /// Updates what the `movers` see, and who sees them.
    void refresh(const SeatSet& movers);
    /// Hides a player who is leaving from everyone.
    void hide(Seat seat);
    /// Sends all that the player sees.
    void send_view(Seat seat);
    void show(const SeatSet& audience, Seat seat, wire::Change change = wire::Change::moved);
    void show(const SeatSet& audience, const Thing& thing, wire::Change change);

private:
    [[nodiscard]] wire::Sighting sighting(Seat seat, wire::Change change) const;
    [[nodiscard]] wire::Sighting sighting(const Thing& thing, wire::Change change) const;

    WorldState& state_;
    SightSink& sink_;
    /// The squares of the distances at which sight begins and ends.
    std::array<std::int64_t, 2> reach_;
};

}  // namespace ringside
