#pragma once

#include <ringside/message.h>
#include <ringside/world.h>

#include <chrono>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

namespace ringside {

/// A place on a route: `done` of the `step` from `cell` to `next`.
struct Position {
    Cell cell;
    Cell next;
    std::uint32_t done = 0;
    std::uint32_t step = 1;

    /// In cells, for drawing.
    [[nodiscard]] double x() const { return cell.x + static_cast<double>(next.x - cell.x) * done / step; }
    [[nodiscard]] double y() const { return cell.y + static_cast<double>(next.y - cell.y) * done / step; }
};

/// A player in sight, as the room last described it.
struct SeenPlayer {
    PlayerId player = PlayerId::none;
    Seat seat = 0;
    std::uint8_t team = 0;
    /// Rises by one with each change of its movement.
    std::uint8_t serial = 0;
    /// Where the player was at that time.
    Cell cell;
    /// Where its route starts, the target that it was given, and where it will stop.
    Cell from;
    Cell asked;
    Cell stop;
    /// In cells a second.
    std::uint16_t speed = 0;
    /// On the room's clock.
    std::chrono::milliseconds arrives_at{};
};

namespace event {

/// For each other player and each thing, appearing and disappearing strictly alternate, across resumes too.
/// Moved follows for a player who is walking.
struct Appeared : SeenPlayer {};
/// A new target, arrival time or both. It comes for the client's own player too.
struct Moved : SeenPlayer {};
struct Disappeared {
    PlayerId player = PlayerId::none;
    Seat seat = 0;
};
struct ThingAppeared : Thing {};
struct ThingDisappeared : Thing {};

}  // namespace event

/// A map that a client has prepared. Any number of clients may share it.
class ClientMap {
public:
    /// From a file that `ringside map-info --pack` wrote. Null for other bytes.
    static std::shared_ptr<const ClientMap> unpack(Bytes packed);

    [[nodiscard]] Map map() const {
        return *Map::view(image_);
    }  // NOLINT(bugprone-unchecked-optional-access)

private:
    std::vector<std::uint8_t> image_;
};

class Walk;

/// What one player sees of a room's world. It moves the others along the same routes as the server does.
class WorldView {
public:
    using Change = std::variant<event::Appeared, event::Moved, event::Disappeared, event::ThingAppeared,
                                event::ThingDisappeared>;

    WorldView(PlayerId self, std::uint32_t width, std::uint32_t height, std::uint64_t map_hash,
              std::chrono::milliseconds room_time);
    WorldView(const WorldView&) = delete;
    WorldView& operator=(const WorldView&) = delete;
    ~WorldView();

    /// In cells.
    [[nodiscard]] std::uint32_t width() const { return width_; }
    [[nodiscard]] std::uint32_t height() const { return height_; }
    /// Empty until the client has the room's map.
    [[nodiscard]] std::optional<Map> map() const;

    /// The client's own player is among them.
    [[nodiscard]] std::span<const SeenPlayer> players() const { return players_; }
    /// Null for a player who is out of sight.
    [[nodiscard]] const SeenPlayer* find(PlayerId player) const;
    [[nodiscard]] std::span<const Thing> things() const { return things_; }

    /// Empty for a player who is out of sight, or who is walking while the client lacks the map.
    [[nodiscard]] std::optional<Position> position(PlayerId player,
                                                   std::chrono::milliseconds room_time) const;
    /// The corners of its present walk, ends included. Valid until the next change.
    [[nodiscard]] std::span<const Cell> route(PlayerId player) const;

    // For the session that feeds it.

    /// False, and nothing changes, if the map is not the room's.
    bool use_map(std::shared_ptr<const ClientMap> map);
    /// Takes one of the engine's room messages, and reports what it changed.
    void apply(Message message, const std::function<void(const Change&)>& report);
    /// The room's clock in the latest message.
    [[nodiscard]] std::chrono::milliseconds heard_time() const { return heard_time_; }

private:
    using Report = std::function<void(const Change&)>;

    void see(const SeenPlayer& seen, const Report& report);
    void lose(std::size_t index, const Report& report);
    /// Null unless the player has a route and the client has the map.
    [[nodiscard]] Walk* walk_of(const SeenPlayer* seen) const;

    PlayerId self_;
    std::uint32_t width_;
    std::uint32_t height_;
    std::uint64_t map_hash_;
    std::chrono::milliseconds heard_time_;
    std::shared_ptr<const ClientMap> map_;
    std::vector<SeenPlayer> players_;
    /// In the order of `players_`. Each route is searched when it is first asked for.
    mutable std::vector<std::unique_ptr<Walk>> walks_;
    std::vector<Thing> things_;
};

}  // namespace ringside
