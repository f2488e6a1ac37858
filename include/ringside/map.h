#pragma once

#include <ringside/ids.h>

#include <optional>

namespace ringside {

/// A square of 0.25 m. `x` grows to the right and `y` downwards. A player at a cell also covers those to its
/// right, below it, and below to the right.
struct Cell {
    std::uint16_t x = 0;
    std::uint16_t y = 0;

    bool operator==(const Cell&) const = default;
};

inline constexpr std::uint32_t max_map_side = 65'536;

/// Walls, and all that a search has prepared about them. It is a read-only view, and cheap to copy.
class Map {
public:
    /// `image` comes from `prepare_map`, starts at a multiple of 8, and must outlive the Map.
    /// Empty when it is not such an image.
    static std::optional<Map> view(Bytes image);

    /// In cells.
    [[nodiscard]] std::uint32_t width() const;
    [[nodiscard]] std::uint32_t height() const;
    /// Equal for two maps only if they give the same routes.
    [[nodiscard]] std::uint64_t hash() const;

    [[nodiscard]] bool contains(Cell cell) const { return cell.x < width() && cell.y < height(); }
    /// True off the map too.
    [[nodiscard]] bool is_blocked(Cell cell) const;
    /// A player can stand there.
    [[nodiscard]] bool fits(Cell cell) const;
    /// The cell nearest to `target`, in a straight line, that a player at `from` can walk to.
    [[nodiscard]] Cell nearest_reachable(Cell from, Cell target) const;
    /// A player fits on each of these cells. Empty only if a player fits nowhere.
    [[nodiscard]] std::span<const Cell> spawns() const;

    /// What `unpack_tiles` reads, and so how a client gets this map.
    [[nodiscard]] Bytes packed() const;

    struct Image;
    [[nodiscard]] const Image& image() const { return *image_; }

private:
    explicit Map(const Image* image) : image_(image) {}

    const Image* image_;
};

}  // namespace ringside
