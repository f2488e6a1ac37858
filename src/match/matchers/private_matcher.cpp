#include "match/matchers/private_matcher.h"

#include <algorithm>
#include <utility>

namespace ringside {
namespace {

constexpr TicketId stand_in{UINT32_MAX};

std::size_t players_of(std::span<const Ticket> tickets) {
    std::size_t players = 0;
    for (const Ticket& ticket : tickets) players += ticket.size;
    return players;
}

/// Adds a single stand-in for each seat that is left.
std::vector<Ticket> padded(std::vector<Ticket> roster, std::size_t seats) {
    roster.resize(roster.size() + seats - players_of(roster), {stand_in});
    return roster;
}

}  // namespace

void PrivateMatcher::match(const Ticket& ticket, MatchTime now) {
    if (vacancy_.room != RoomHandle::none) return join_or_refuse(ticket, now);
    if (mode_.rules.starts_full) return wait_for_teams(ticket, now);
    const Seating seating{ticket.id};
    open({&seating, 1}, ticket.size, now);
}

void PrivateMatcher::cancel(TicketId ticket) {
    std::erase_if(waiting_, [&](const Ticket& waiting) { return waiting.id == ticket; });
}

void PrivateMatcher::clear() {
    vacancy_ = {};
    waiting_.clear();
}

void PrivateMatcher::on_vacancy(const Vacancy& vacancy, MatchTime now) {
    vacancy_ = vacancy;
    const std::vector<Ticket> waiting = std::exchange(waiting_, {});
    for (const Ticket& ticket : waiting) join_or_refuse(ticket, now);
}

void PrivateMatcher::join_or_refuse(const Ticket& ticket, MatchTime now) {
    if (ticket.size > vacancy_.free_seats || !mode_.takes_latecomers(now - vacancy_.opened_at)) {
        return results_.refuse(ticket.id);
    }
    vacancy_.free_seats = static_cast<std::uint16_t>(vacancy_.free_seats - ticket.size);
    results_.join(vacancy_.room, {ticket.id});
}

void PrivateMatcher::wait_for_teams(const Ticket& ticket, MatchTime now) {
    std::vector<Ticket> roster = waiting_;
    roster.push_back(ticket);
    const std::size_t players = players_of(roster);
    if (players > mode_.room_size) return results_.refuse(ticket.id);

    // The tickets fit if single players could complete them.
    roster = padded(std::move(roster), mode_.room_size);
    TeamPacker packer{mode_};
    const std::span<Placement> placements = packer.fill(roster, roster.size());
    if (placements.empty()) return results_.refuse(ticket.id);
    if (players < mode_.room_size) return waiting_.push_back(ticket);

    open_teams(placements, now);
}

void PrivateMatcher::on_tick(MatchTime now) {
    if (waiting_.empty() || mode_.bot_fill == MatchTime::zero()) return;
    if (now - std::ranges::min(waiting_, {}, &Ticket::since).since < mode_.bot_fill) return;
    TeamPacker packer{mode_};
    const std::vector<Ticket> roster = padded(waiting_, mode_.room_size);
    const std::span<Placement> placements = packer.fill(roster, roster.size());
    const auto stand_ins =
        std::ranges::remove(placements, stand_in, [](const Placement& placed) { return placed.ticket.id; });
    open_teams({placements.begin(), stand_ins.begin()}, now);
}

void PrivateMatcher::open_teams(std::span<Placement> placements, MatchTime now) {
    waiting_.clear();
    TeamBalancer balancer;
    open(balancer.balance(placements, mode_.teams), mode_.room_size, now);
}

void PrivateMatcher::open(std::span<const Seating> seatings, unsigned players, MatchTime now) {
    vacancy_ = {.room = results_.open(seatings),
                .free_seats = static_cast<std::uint16_t>(mode_.room_size - players),
                .opened_at = now};
}

}  // namespace ringside
