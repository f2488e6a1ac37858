#pragma once

#include "world/paths/grid.h"

namespace ringside::paths {

/// A tile's region, and the way to its parent in a tree that spans the region.
class TreeLink {
public:
    static constexpr unsigned no_region = 0x1fff;
    /// Stored in place of a turn for the root, which has no parent.
    static constexpr unsigned root = 4;

    TreeLink() = default;
    TreeLink(unsigned region, unsigned turn) : bits_(static_cast<std::uint16_t>(region << 3 | turn)) {}

    [[nodiscard]] unsigned region() const { return bits_ >> 3; }
    [[nodiscard]] bool is_root() const { return (bits_ & 7) == root; }
    [[nodiscard]] Point to_parent() const { return steps[std::size_t{2} * (bits_ & 3)]; }

private:
    std::uint16_t bits_ = no_region << 3;
};

struct Region {
    /// A tile.
    Point root;
    /// Its borders end where those of the next region start.
    std::uint32_t first_border = 0;
};

/// The best place to cross to another region.
struct Border {
    std::uint32_t to = 0;
    /// From root to root, and no less than `rough_cost`.
    std::uint32_t cost = 0;
    /// Tiles side by side.
    Point inside;
    Point outside;
};

/// Between two tiles, if no wall is in the way.
inline constexpr std::uint32_t rough_straight_cost = 5;
inline std::uint32_t rough_cost(Point from, Point to) {
    const auto across = static_cast<std::uint32_t>(std::abs(to.x - from.x));
    const auto down = static_cast<std::uint32_t>(std::abs(to.y - from.y));
    return rough_straight_cost * std::max(across, down) + 2 * std::min(across, down);
}

/// A coarse map, for when an exact search would take too long: the free tiles cut into at most `max_regions`
/// connected pieces. Areas too small to cut share region 0, each with a tree of its own.
struct Regions {
    std::span<const TreeLink> of_tile;
    /// An extra entry marks the end of the borders.
    std::span<const Region> regions;
    std::span<const Border> borders;

    [[nodiscard]] std::span<const Border> borders_of(std::uint32_t region) const {
        return {borders.data() + regions[region].first_border,
                borders.data() + regions[region + 1].first_border};
    }
};

inline constexpr std::uint32_t max_regions = 2048;

struct RegionTables {
    explicit RegionTables(const Grid& grid);

    std::vector<TreeLink> of_tile;
    std::vector<Region> regions;
    std::vector<Border> borders;
};

}  // namespace ringside::paths
