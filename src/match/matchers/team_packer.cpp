#include "match/matchers/team_packer.h"

#include <algorithm>

namespace ringside {
namespace {

constexpr int max_search_steps = 20'000;
constexpr int largest_party = max_party_size;

}  // namespace

std::span<Placement> TeamPacker::fill(std::span<const Ticket> candidates, std::size_t required) {
    if (fill_in_order(candidates, required)) return placements_;

    available_ = required_ = {};
    for (const Ticket& ticket : candidates) ++available_[ticket.size];
    for (const Ticket& ticket : candidates.first(required)) ++required_[ticket.size];
    steps_left_ = max_search_steps;
    if (!search()) return {};

    for (const Ticket& ticket : candidates.subspan(required)) {
        int& taken = required_[ticket.size];
        if (taken == available_[ticket.size]) continue;
        // Once a size has no place, neither has any later ticket of that size.
        if (++taken > best_used_[ticket.size] && !search()) available_[ticket.size] = --taken;
    }
    place_best(candidates);
    return placements_;
}

std::span<Placement> TeamPacker::spread(std::span<const Ticket> candidates) {
    placements_.clear();
    players_.assign(mode_.teams, 0);
    for (const Ticket& ticket : candidates) {
        int emptiest = -1;
        for (int team = 0; team < mode_.teams; ++team) {
            const bool fits = players_[team] + ticket.size <= mode_.team_size(team);
            if (fits && (emptiest < 0 || players_[team] < players_[emptiest])) emptiest = team;
        }
        if (emptiest < 0) continue;
        players_[emptiest] += ticket.size;
        placements_.push_back({ticket, static_cast<std::uint8_t>(emptiest)});
    }
    return placements_;
}

bool TeamPacker::fill_in_order(std::span<const Ticket> candidates, std::size_t required) {
    std::size_t count = 0;
    unsigned seats = 0;
    while (count < candidates.size() && seats < mode_.room_size) seats += candidates[count++].size;
    return seats == mode_.room_size && count >= required && spread(candidates.first(count)).size() == count;
}

bool TeamPacker::search() {
    int spare_seats = mode_.room_size;
    int supply = 0;
    for (int size = 1; size <= largest_party; ++size) {
        spare_seats -= size * required_[size];
        supply += size * available_[size];
    }
    if (spare_seats < 0 || supply < mode_.room_size) return false;
    used_ = {};
    slots_.clear();
    dead_ends_.clear();
    if (!start_team(0, spare_seats)) return false;
    best_.swap(slots_);
    best_used_ = used_;
    return true;
}

bool TeamPacker::start_team(unsigned team, int spare_seats) {
    // Every seat is taken and others took no more than the spare ones, so all required tickets are in.
    if (team == mode_.teams) return true;
    std::uint64_t state = 0;
    for (const int count : used_) state = (state + static_cast<std::uint64_t>(count)) * 0x9E3779B97F4A7C15;
    state ^= state >> 32;
    if (dead_ends_.count(state) != 0) return false;
    if (extend_team(team, mode_.team_size(team), largest_party, spare_seats)) return true;
    dead_ends_.insert(state);
    return false;
}

bool TeamPacker::extend_team(unsigned team, int free_seats, int largest, int spare_seats) {
    if (free_seats == 0) return start_team(team + 1, spare_seats);
    if (steps_left_ == 0) return false;
    --steps_left_;
    for (int size = std::min(largest, free_seats); size >= 1; --size) {
        const int spare_after = used_[size] < required_[size] ? spare_seats : spare_seats - size;
        if (used_[size] == available_[size] || spare_after < 0) continue;
        ++used_[size];
        slots_.push_back({static_cast<std::uint8_t>(size), static_cast<std::uint8_t>(team)});
        if (extend_team(team, free_seats - size, size, spare_after)) return true;
        slots_.pop_back();
        --used_[size];
    }
    return false;
}

void TeamPacker::place_best(std::span<const Ticket> candidates) {
    placements_.clear();
    std::array<std::size_t, max_party_size + 1> next_candidate{};
    for (const Slot slot : best_) {
        std::size_t& next = next_candidate[slot.size];
        while (candidates[next].size != slot.size) ++next;
        placements_.push_back({candidates[next++], slot.team});
    }
}

}  // namespace ringside
