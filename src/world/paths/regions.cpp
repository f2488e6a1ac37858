#include "world/paths/regions.h"

#include <map>

namespace ringside::paths {
namespace {

constexpr std::uint32_t min_region_tiles = 64;

/// Grows regions breadth first to a fixed size. A pocket left between them joins a neighbour, so no tree is
/// deeper than twice that size.
class RegionCutter {
public:
    RegionCutter(const Grid& grid, RegionTables& tables)
        : grid_(grid),
          tables_(tables),
          size_(std::max(min_region_tiles, (grid.tile_count() + max_regions - 1) / max_regions)),
          depths_(grid.tile_count()) {}

    void cut() {
        tables_.regions.emplace_back();
        for_each_free_tile([&](Point tile) {
            if (region_at(tile) != TreeLink::no_region) return;
            const auto region = static_cast<unsigned>(tables_.regions.size());
            grow(tile, {region, TreeLink::root}, 0);
            if (grown_.size() == size_) {
                tables_.regions.push_back({.root = tile});
            } else {
                give_away_pocket(region);
            }
        });
    }

    void find_borders() {
        std::map<std::pair<unsigned, unsigned>, Border> best;
        for_each_free_tile([&](Point tile) {
            for (const Point other : {tile + Point{1, 0}, tile + Point{0, 1}}) {
                if (grid_.is_wall(other) || region_at(other) == region_at(tile)) continue;
                const Border border =
                    region_at(tile) < region_at(other) ? crossing(tile, other) : crossing(other, tile);
                Border& known = best.try_emplace({region_at(border.inside), border.to}, border).first->second;
                if (border.cost < known.cost) known = border;
            }
        });
        std::vector<std::vector<Border>> by_region(tables_.regions.size());
        for (const auto& [pair, border] : best) {
            by_region[pair.first].push_back(border);
            by_region[pair.second].push_back(crossing(border.outside, border.inside));
        }
        tables_.regions.emplace_back();
        for (std::size_t region = 0; region < by_region.size(); ++region) {
            tables_.borders.insert(tables_.borders.end(), by_region[region].begin(), by_region[region].end());
            tables_.regions[region + 1].first_border = static_cast<std::uint32_t>(tables_.borders.size());
        }
    }

private:
    template <class Visit>
    void for_each_free_tile(Visit visit) const {
        for (Point tile; tile.y < grid_.shape().rows; ++tile.y) {
            for (tile.x = 0; tile.x < grid_.shape().columns; ++tile.x) {
                if (!grid_.is_wall(tile)) visit(tile);
            }
        }
    }

    [[nodiscard]] unsigned region_at(Point tile) const {
        return tables_.of_tile[grid_.index_of(tile)].region();
    }
    [[nodiscard]] unsigned depth_at(Point tile) const { return depths_[grid_.index_of(tile)]; }

    /// Moves `first`, and tiles of its present region around it, to the region of `link`.
    void grow(Point first, TreeLink link, unsigned depth) {
        const unsigned old_region = region_at(first);
        const auto take = [&](Point tile, TreeLink to_parent, unsigned tile_depth) {
            tables_.of_tile[grid_.index_of(tile)] = to_parent;
            depths_[grid_.index_of(tile)] = static_cast<std::uint16_t>(tile_depth);
            grown_.push_back(tile);
        };
        grown_.clear();
        take(first, link, depth);
        for (std::size_t next = 0; next < grown_.size(); ++next) {
            const Point parent = grown_[next];
            for (unsigned turn = 0; turn < 4; ++turn) {
                const Point tile = parent - steps[std::size_t{2} * turn];
                if (grid_.is_wall(tile) || region_at(tile) != old_region) continue;
                take(tile, {link.region(), turn}, depth_at(parent) + 1);
                if (grown_.size() == size_) return;
            }
        }
    }

    void give_away_pocket(unsigned region) {
        for (const Point tile : grown_) {
            for (unsigned turn = 0; turn < 4; ++turn) {
                const Point other = tile + steps[std::size_t{2} * turn];
                if (grid_.is_wall(other) || region_at(other) == region) continue;
                return grow(tile, {region_at(other), turn}, depth_at(other) + 1);
            }
        }
        grow(grown_.front(), {0, TreeLink::root}, 0);
    }

    /// The trees have no diagonals, so only their detour is added to the direct cost.
    [[nodiscard]] Border crossing(Point inside, Point outside) const {
        const Point from = tables_.regions[region_at(inside)].root;
        const Point to = tables_.regions[region_at(outside)].root;
        const unsigned detour =
            depth_at(inside) + 1 + depth_at(outside) - std::abs(to.x - from.x) - std::abs(to.y - from.y);
        return {region_at(outside), rough_cost(from, to) + rough_straight_cost * detour, inside, outside};
    }

    const Grid& grid_;
    RegionTables& tables_;
    std::uint32_t size_;
    std::vector<std::uint16_t> depths_;
    std::vector<Point> grown_;
};

}  // namespace

RegionTables::RegionTables(const Grid& grid) : of_tile(grid.tile_count()) {
    RegionCutter cutter(grid, *this);
    cutter.cut();
    cutter.find_borders();
}

}  // namespace ringside::paths
