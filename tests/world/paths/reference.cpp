#include "world/paths/reference.h"

#include <queue>

namespace ringside::test {

Reference::Reference(TileMap tiles, unsigned unit)
    : tiles_(std::move(tiles)),
      unit_(static_cast<int>(unit)),
      width_(static_cast<int>(tiles_.width * tiles_.cells_per_tile)),
      height_(static_cast<int>(tiles_.height * tiles_.cells_per_tile)) {}

bool Reference::fits(int x, int y) const {
    if (x < 0 || y < 0 || x + unit_ > width_ || y + unit_ > height_) return false;
    for (int row = y; row < y + unit_; ++row) {
        for (int column = x; column < x + unit_; ++column) {
            if (tiles_.blocked[row / tiles_.cells_per_tile * tiles_.width + column / tiles_.cells_per_tile])
                return false;
        }
    }
    return true;
}

bool Reference::can_step(int x, int y, int dx, int dy) const {
    return fits(x + dx, y + dy) && fits(x + dx, y) && fits(x, y + dy);
}

std::string Reference::fault_in(const Route& route) const {
    std::uint64_t cost = 0;
    for (std::size_t leg = 1; leg < route.waypoints.size(); ++leg) {
        int x = route.waypoints[leg - 1].x;
        int y = route.waypoints[leg - 1].y;
        const int across = route.waypoints[leg].x - x;
        const int down = route.waypoints[leg].y - y;
        const int length = std::max(std::abs(across), std::abs(down));
        if (length == 0 || across % length != 0 || down % length != 0) return "a leg is empty or crooked";
        for (int step = 0; step < length; ++step, x += across / length, y += down / length) {
            if (!can_step(x, y, across / length, down / length)) {
                return "blocked after " + std::to_string(x) + "," + std::to_string(y);
            }
            cost += across != 0 && down != 0 ? diagonal_cost : straight_cost;
        }
    }
    return cost == route.cost ? "" : "the cost is wrong";
}

void Reference::start_at(Cell from) {
    costs_.assign(static_cast<std::size_t>(width_) * height_, unreachable);
    using Entry = std::pair<std::uint64_t, int>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    const auto reach = [&](int cell, std::uint64_t cost) {
        if (cost >= costs_[cell]) return;
        costs_[cell] = cost;
        open.emplace(cost, cell);
    };
    reach(from.y * width_ + from.x, 0);
    while (!open.empty()) {
        const auto [cost, cell] = open.top();
        open.pop();
        if (cost != costs_[cell]) continue;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                if (!can_step(cell % width_, cell / width_, dx, dy)) continue;
                reach(cell + dy * width_ + dx, cost + (dx != 0 && dy != 0 ? diagonal_cost : straight_cost));
            }
        }
    }
}

Cell Reference::nearest_reachable(Cell target) const {
    Cell nearest;
    std::int64_t least = std::int64_t{1} << 40;
    for (std::int64_t y = 0; y < height_; ++y) {
        for (std::int64_t x = 0; x < width_; ++x) {
            const std::int64_t distance = (x - target.x) * (x - target.x) + (y - target.y) * (y - target.y);
            if (costs_[y * width_ + x] == unreachable || distance >= least) continue;
            least = distance;
            nearest = {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y)};
        }
    }
    return nearest;
}

}  // namespace ringside::test
