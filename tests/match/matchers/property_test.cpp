#include <random>

#include "match/matchers/lobby.h"
#include "match/matchers/team_packer.h"

namespace ringside::test {
namespace {

class MatcherProperty : public testing::TestWithParam<unsigned> {
protected:
    int between(int low, int high) { return std::uniform_int_distribution{low, high}(random_); }

    Mode team_mode() {
        const int teams = between(1, 3);
        return {.kind = "team",
                .room_size = static_cast<std::uint16_t>(between(teams, 14)),
                .teams = static_cast<std::uint8_t>(teams)};
    }

private:
    std::mt19937 random_{GetParam()};
};

int bands_apart(int rating, int other) { return std::abs((rating + 50) / 100 - (other + 50) / 100); }

std::vector<int> seats_by_team(const Mode& mode) {
    std::vector<int> seats(mode.teams);
    for (unsigned team = 0; team < mode.teams; ++team) seats[team] = mode.team_size(team);
    return seats;
}

/// Tries every way of putting all of `sizes` in the teams.
bool all_fit(std::span<const int> sizes, std::vector<int>& seats) {
    if (sizes.empty()) return true;
    return std::ranges::any_of(seats, [&](int& free_seats) {
        free_seats -= sizes[0];
        const bool fits = free_seats >= 0 && all_fit(sizes.subspan(1), seats);
        free_seats += sizes[0];
        return fits;
    });
}

/// The ids of the subset that fills the room, holds the first ticket and favours earlier ones.
std::set<TicketId> brute_force(const Mode& mode, std::span<const Ticket> tickets) {
    const unsigned first = 1U << (tickets.size() - 1);
    for (unsigned subset = 2 * first - 1; subset >= first; --subset) {
        const auto holds = [&](const Ticket& ticket) { return (subset & (first >> raw(ticket.id))) != 0; };
        int players = 0;
        for (const Ticket& ticket : tickets) players += holds(ticket) ? ticket.size : 0;
        if (players != mode.room_size) continue;
        std::vector<int> sizes;
        std::set<TicketId> ids;
        for (const Ticket& ticket : tickets) {
            if (!holds(ticket)) continue;
            sizes.push_back(ticket.size);
            ids.insert(ticket.id);
        }
        if (auto seats = seats_by_team(mode); all_fit(sizes, seats)) return ids;
    }
    return {};
}

TEST_P(MatcherProperty, ThePackerAgreesWithBruteForce) {
    for (int round = 0; round < 300; ++round) {
        const Mode mode = team_mode();
        std::vector<Ticket> tickets(between(1, 9));
        for (unsigned index = 0; index < tickets.size(); ++index) {
            tickets[index] = {TicketId{index}, static_cast<std::uint16_t>(between(1, mode.team_size(0)))};
        }
        TeamPacker packer{mode};
        std::set<TicketId> chosen;
        std::vector<int> players(mode.teams);
        for (const auto& [ticket, team] : packer.fill(tickets, 1)) {
            chosen.insert(ticket.id);
            players.at(team) += ticket.size;
        }
        ASSERT_EQ(chosen, brute_force(mode, tickets)) << "round " << round;
        ASSERT_TRUE(chosen.empty() || players == seats_by_team(mode)) << "round " << round;
    }
}

TEST_P(MatcherProperty, FreeChoosesTheNearestBandAndThenTheFullestRoom) {
    Lobby lobby{{.room_size = 8, .join_until = 10s}};
    for (int step = 0; step < 600; ++step) {
        lobby.pass(MatchTime{between(0, 200)});
        if (!lobby.rooms.empty() && between(0, 2) == 0) {
            lobby.describe(between(0, static_cast<int>(lobby.rooms.size()) - 1), between(0, 7),
                           between(0, 2000));
        }
        const int size = between(1, 4);
        const int rating = between(0, 2000);
        const MatchTime waited{between(0, 12'000)};

        std::map<int, std::pair<int, int>> costs;
        std::pair least{INT_MAX, 0};
        const int room_count = static_cast<int>(lobby.rooms.size());
        for (int index = 0; index < room_count; ++index) {
            const Lobby::Room& room = lobby.rooms[index];
            const int distance = bands_apart(rating, room.rating);
            if (room.players + size > 8 || lobby.now - room.opened_at >= 10s) continue;
            if (distance > 1 + waited / 5s) continue;
            least = std::min(least, costs[index] = {distance, -room.players});
        }
        const int room = lobby.place(size, rating, waited);
        ASSERT_TRUE(costs.empty() ? room == room_count : costs.contains(room) && costs[room] == least)
            << step;
    }
}

TEST_P(MatcherProperty, TeamRoomsAreWholeAndWithinTheReachOfAMember) {
    Mode mode = team_mode();
    mode.bot_fill = 20s;
    Lobby lobby{mode};
    for (int step = 0; step < 2000; ++step) {
        lobby.has_capacity = between(0, 20) != 0;
        const int action = between(0, 9);
        if (action == 0 && !lobby.waiting.empty()) {
            const int position = between(0, static_cast<int>(lobby.waiting.size()) - 1);
            lobby.cancel(*std::next(lobby.waiting.begin(), position));
        } else if (action < 4) {
            lobby.pass(MatchTime{between(0, 2000)});
        } else {
            lobby.queue(between(1, mode.team_size(0)), between(0, 2000), MatchTime{between(0, 6000)});
        }
    }
    lobby.has_capacity = true;
    lobby.pass(mode.bot_fill);
    EXPECT_TRUE(lobby.waiting.empty());

    const std::vector<int> seats = seats_by_team(mode);
    for (int index = 0; index < std::ssize(lobby.rooms); ++index) {
        const Lobby::Room& room = lobby.rooms[index];
        EXPECT_TRUE(std::ranges::equal(lobby.team_sizes(index), seats, std::less_equal{}));
        const auto made_the_match = [&](Seating member) {
            const Ticket& anchor = lobby.tickets[raw(member.ticket)];
            const MatchTime waited = room.opened_at - anchor.since;
            const auto is_in_reach = [&](Seating other) {
                return bands_apart(anchor.rating, lobby.tickets[raw(other.ticket)].rating) <=
                       waited / mode.widen;
            };
            return std::ranges::all_of(room.seatings, is_in_reach) &&
                   (room.players == mode.room_size || waited >= mode.bot_fill);
        };
        EXPECT_TRUE(std::ranges::any_of(room.seatings, made_the_match)) << "room " << index;
    }
}

TEST_P(MatcherProperty, APrivateRoomRefusesOnlyWhatCannotFit) {
    for (int round = 0; round < 50; ++round) {
        Lobby lobby{team_mode(), true};
        std::vector<int> seats = seats_by_team(lobby.mode);
        std::vector<int> sizes;
        while (lobby.rooms.empty()) {
            sizes.push_back(between(1, lobby.mode.team_size(0)));
            const bool fits = all_fit(sizes, seats);
            ASSERT_EQ(lobby.place(sizes.back(), between(0, 2000)) != Lobby::refused, fits);
            if (!fits) sizes.pop_back();
            ASSERT_LE(sizes.size(), lobby.mode.room_size);
        }
        EXPECT_EQ(lobby.team_sizes(0), seats);
        EXPECT_TRUE(lobby.waiting.empty());
    }
}

INSTANTIATE_TEST_SUITE_P(Seeds, MatcherProperty, testing::Range(0U, 8U));

}  // namespace
}  // namespace ringside::test
