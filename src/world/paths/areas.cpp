#include "world/paths/areas.h"

#include <limits>
#include <numeric>
#include <tuple>

namespace ringside::paths {
namespace {

/// Calls `visit` with the indices of each two runs that share a column.
template <class Visit>
void for_each_overlap(std::span<const Run> upper, std::span<const Run> lower, Visit visit) {
    for (std::uint32_t up = 0, low = 0; up < upper.size() && low < lower.size();) {
        if (upper[up].first <= lower[low].last && lower[low].first <= upper[up].last) visit(up, low);
        ++(upper[up].last < lower[low].last ? up : low);
    }
}

/// Keeps the nearest of the cells that are offered to it.
class Nearest {
public:
    Nearest(const Grid& grid, Point target)
        : side_(grid.shape().cells_per_tile),
          last_inside_(side_ - 1 - grid.shape().overhang),
          target_(target),
          target_column_(grid.tile_of(target.x)) {}

    [[nodiscard]] Point best() const { return best_; }

    void offer(Run run, std::int32_t y) {
        const Point cell{std::clamp(target_.x, run.first * side_, run.last * side_ + last_inside_), y};
        const std::int64_t distance = square(cell.x - target_.x) + square(y - target_.y);
        if (std::tie(distance, cell.y, cell.x) > std::tie(distance_, best_.y, best_.x)) return;
        distance_ = distance;
        best_ = cell;
    }

    /// False if the row is too far away to matter.
    bool offer_row(std::span<const Run> runs, std::int32_t row) {
        const std::int32_t y = std::clamp(target_.y, row * side_, row * side_ + last_inside_);
        if (square(y - target_.y) > distance_) return false;
        const auto right = std::ranges::lower_bound(runs, target_column_, {}, &Run::first);
        if (right != runs.end()) offer(*right, y);
        if (right != runs.begin()) offer(right[-1], y);
        // On a tile's last cell, a run that starts on that tile may end before the target.
        if (right != runs.end() && right + 1 != runs.end() && right->first == target_column_)
            offer(right[1], y);
        return true;
    }

private:
    static std::int64_t square(std::int64_t value) { return value * value; }

    std::int32_t side_;
    std::int32_t last_inside_;
    Point target_;
    std::int32_t target_column_;
    Point best_;
    std::int64_t distance_ = std::numeric_limits<std::int64_t>::max();
};

/// Fills in area 0.
void find_runs(const Grid& grid, AreaTables& tables) {
    const GridShape& shape = grid.shape();
    for (std::int32_t y = 0; y < shape.rows; ++y) {
        tables.row_starts.push_back(static_cast<std::uint32_t>(tables.runs.size()));
        for (std::int32_t x = 0; x < shape.columns; ++x) {
            if (grid.is_wall({x, y})) continue;
            const auto first = static_cast<std::uint16_t>(x);
            while (!grid.is_wall({x + 1, y})) ++x;
            tables.runs.push_back({first, static_cast<std::uint16_t>(x)});
        }
    }
    tables.row_starts.push_back(static_cast<std::uint32_t>(tables.runs.size()));
    tables.areas.push_back({.bottom = static_cast<std::uint16_t>(shape.rows - 1)});
}

/// The area of each run of area 0, numbered from 1 in order of appearance. It is a union-find in which a
/// run always points to an earlier one.
std::vector<std::uint32_t> label_runs(const Areas& all) {
    std::vector<std::uint32_t> link(all.runs.size());
    std::iota(link.begin(), link.end(), 0U);
    const auto root_of = [&](std::uint32_t run) {
        while (link[run] != run) run = link[run] = link[link[run]];
        return run;
    };
    const Area& whole = all.areas[0];
    for (std::int32_t y = 0; y < whole.bottom; ++y) {
        for_each_overlap(all.row(whole, y), all.row(whole, y + 1), [&](std::uint32_t up, std::uint32_t low) {
            const std::uint32_t one = root_of(all.row_starts[y] + up);
            const std::uint32_t other = root_of(all.row_starts[y + 1] + low);
            link[std::max(one, other)] = std::min(one, other);
        });
    }
    std::uint32_t count = 0;
    for (std::uint32_t run = 0; run < link.size(); ++run)
        link[run] = link[run] == run ? ++count : link[link[run]];
    return link;
}

}  // namespace

AreaTables::AreaTables(const Grid& grid) : of_tile(grid.tile_count()) {
    find_runs(grid, *this);
    const std::vector<std::uint32_t> labels = label_runs(view());
    const auto for_each_run = [&](auto visit) {
        for (std::int32_t y = 0; y < grid.shape().rows; ++y) {
            for (std::uint32_t run = row_starts[y]; run < row_starts[y + 1]; ++run) {
                visit(runs[run], static_cast<std::uint16_t>(y), labels[run]);
            }
        }
    };

    std::vector<std::uint32_t> sizes(1);
    for_each_run([&](Run run, std::uint16_t y, std::uint32_t area) {
        if (area == areas.size()) {
            areas.push_back({.top = y});
            sizes.push_back(0);
        }
        areas[area].bottom = y;
        sizes[area] += run.last - run.first + 1;
        std::fill_n(&of_tile[grid.index_of({run.first, y})], run.last - run.first + 1, area);
    });
    largest = static_cast<std::uint32_t>(std::ranges::max_element(sizes) - sizes.begin());

    // A counting sort copies the runs by area. Each row's count, and later its cursor, is stored at the next
    // row's index, so that the cursor ends as the start of the next row.
    const auto first_copied_row = static_cast<std::uint32_t>(grid.shape().rows);
    std::uint32_t row_count = first_copied_row;
    for (Area& area : std::span(areas).subspan(1)) {
        area.first_row = row_count;
        row_count += area.bottom - area.top + 1;
    }
    row_starts.resize(row_count + 1);
    const auto cursor = [&](std::uint32_t area, std::uint16_t y) -> std::uint32_t& {
        return row_starts[areas[area].first_row + y - areas[area].top + 1];
    };
    for_each_run([&](Run, std::uint16_t y, std::uint32_t area) { ++cursor(area, y); });
    const auto counts = row_starts.begin() + first_copied_row + 1;
    std::exclusive_scan(counts, row_starts.end(), counts, row_starts[first_copied_row]);
    runs.resize(2 * runs.size());
    for_each_run([&](Run run, std::uint16_t y, std::uint32_t area) { runs[cursor(area, y)++] = run; });
}

Point Areas::nearest(const Grid& grid, std::uint32_t area, Point target) const {
    const Area& within = areas[area];
    Nearest nearest(grid, target);
    const std::int32_t middle = std::clamp<std::int32_t>(grid.tile_of(target.y), within.top, within.bottom);
    nearest.offer_row(row(within, middle), middle);
    for (std::int32_t away = 1, is_open = 1; is_open; ++away) {
        const std::int32_t above = middle - away;
        const std::int32_t below = middle + away;
        is_open = above >= within.top && nearest.offer_row(row(within, above), above);
        is_open |= below <= within.bottom && nearest.offer_row(row(within, below), below);
    }

    // A player can also stand across two rows of tiles. That is nearer than standing on either only if the
    // target is on the same line.
    if (grid.tile_of(target.y) == middle && grid.tile_of(target.y + grid.shape().overhang) > middle &&
        middle < within.bottom) {
        const auto upper = row(within, middle);
        const auto lower = row(within, middle + 1);
        for_each_overlap(upper, lower, [&](std::uint32_t up, std::uint32_t low) {
            nearest.offer(
                {std::max(upper[up].first, lower[low].first), std::min(upper[up].last, lower[low].last)},
                target.y);
        });
    }
    return nearest.best();
}

}  // namespace ringside::paths
