#pragma once

#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "match/matchers/kinds.h"

namespace ringside::test {

using namespace std::chrono_literals;

/// Drives one matcher and records its results. It fails the test when a ticket ends twice or a room is
/// overfull.
class Lobby final : public MatchResults {
public:
    struct Room {
        std::vector<Seating> seatings;
        int players = 0;
        std::int32_t rating = 0;
        MatchTime opened_at{};
    };

    static constexpr int waits = -1;
    static constexpr int refused = -2;
    static constexpr int cancelled = -3;
    static constexpr int turned_back = -4;

    explicit Lobby(Mode settings, bool is_private = false) : mode(std::move(settings)) {
        const MatcherType kind = standard_kinds().at(mode.kind);
        mode.rules = kind.rules;
        matcher = is_private ? make_private_matcher(mode, *this) : kind.create(mode, *this);
    }

    TicketId queue(int size = 1, int rating = 1000, MatchTime waited = {}) {
        const TicketId id{static_cast<std::uint32_t>(tickets.size())};
        tickets.push_back({id, static_cast<std::uint16_t>(size), rating, now - waited});
        fates_.push_back(waits);
        waiting.insert(id);
        matcher->match(tickets.back(), now);
        return id;
    }

    /// Queues, and returns the ticket's fate.
    int place(int size = 1, int rating = 1000, MatchTime waited = {}) {
        return fate(queue(size, rating, waited));
    }

    void cancel(TicketId ticket) {
        end(ticket, cancelled);
        matcher->cancel(ticket);
    }

    void pass(MatchTime time) { matcher->on_tick(now += time); }

    /// Tells the matcher of a room that it did not open.
    int add_room(int free_seats, int rating = 1000) {
        rooms.push_back({.opened_at = now});
        describe(static_cast<int>(rooms.size()) - 1, free_seats, rating);
        return static_cast<int>(rooms.size()) - 1;
    }

    void describe(int room, int free_seats, int rating = 1000) {
        rooms[room].players = mode.room_size - free_seats;
        rooms[room].rating = rating;
        matcher->on_vacancy({static_cast<RoomHandle>(room), static_cast<std::uint16_t>(free_seats), rating,
                             rooms[room].opened_at},
                            now);
    }

    /// Its room, or one of the constants above.
    [[nodiscard]] int fate(TicketId ticket) const { return fates_.at(raw(ticket)); }

    [[nodiscard]] std::vector<int> team_sizes(int room) const {
        return sum_by_team(room, [](const Ticket& ticket) { return ticket.size; });
    }
    [[nodiscard]] std::vector<int> team_ratings(int room) const {
        return sum_by_team(room, [](const Ticket& ticket) { return ticket.size * ticket.rating; });
    }

    RoomHandle open(std::span<const Seating> seatings) override {
        if (!has_capacity) {
            for (const Seating seating : seatings) end(seating.ticket, turned_back);
            return RoomHandle::none;
        }
        const RoomHandle room{static_cast<std::uint32_t>(rooms.size())};
        rooms.push_back({.rating = tickets[raw(seatings.front().ticket)].rating, .opened_at = now});
        for (const Seating seating : seatings) join(room, seating);
        return room;
    }

    void join(RoomHandle handle, Seating seating) override {
        end(seating.ticket, static_cast<int>(handle));
        Room& room = rooms.at(raw(handle));
        room.seatings.push_back(seating);
        room.players += tickets[raw(seating.ticket)].size;
        EXPECT_LE(room.players, mode.room_size);
    }

    void refuse(TicketId ticket) override { end(ticket, refused); }

    Mode mode;
    std::unique_ptr<Matcher> matcher;
    MatchTime now{};
    bool has_capacity = true;
    std::vector<Ticket> tickets;
    std::set<TicketId> waiting;
    std::vector<Room> rooms;

private:
    void end(TicketId ticket, int fate) {
        EXPECT_EQ(waiting.erase(ticket), 1U) << "ticket " << raw(ticket) << " ended twice";
        fates_.at(raw(ticket)) = fate;
    }

    template <class Value>
    [[nodiscard]] std::vector<int> sum_by_team(int room, Value value) const {
        std::vector<int> sums(mode.teams);
        for (const auto [ticket, team] : rooms.at(room).seatings)
            sums.at(team) += value(tickets[raw(ticket)]);
        return sums;
    }

    std::vector<int> fates_;
};

}  // namespace ringside::test
