#pragma once

#include <ringside/server.h>

#include <map>

#include "base/config.h"
#include "base/control.h"
#include "base/timer_queue.h"
#include "match/directory.h"

namespace ringside {

/// Gives tickets to their mode's matcher, and turns its results into reservations in rooms.
/// All that it holds is a copy, which logic and the rooms announce again after a restart.
class Match final : public Service {
public:
    Match(Runtime& runtime, const Config& config, const Catalog& catalog);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override;

private:
    /// Tells the service which mode a result is for.
    struct Queue final : MatchResults {
        Queue(Match& service, const Mode& settings, std::size_t position)
            : match(service), mode(settings), index(position) {}
        RoomHandle open(std::span<const Seating> seatings) override {
            return match.open_room(*this, seatings);
        }
        void join(RoomHandle room, Seating seating) override { match.reserve(room, {&seating, 1}, false); }
        void refuse(TicketId ticket) override { match.park(ticket); }

        Match& match;
        const Mode& mode;
        std::size_t index;
        std::unique_ptr<Matcher> matcher;
    };

    struct Member {
        Claim claim;
        std::int32_t rating = 0;
    };

    /// The players behind one Ticket.
    struct Group {
        enum class State : std::uint8_t {
            /// With the matcher.
            matching,
            /// Waits to be given to the matcher again.
            parked,
            /// A room is asked for its seats.
            reserving,
        };

        std::size_t mode = 0;
        State state = State::parked;
        TimePoint since;
        std::vector<Member> members;
        bool told_of_stall = false;
    };

    /// A Reserve that has no answer yet.
    struct Reserving {
        RoomKey room;
        std::uint8_t server = 0;
        std::uint16_t seats = 0;
        std::vector<TicketId> tickets;
        TimePoint deadline;
    };

    // match.cpp: tickets.
    void on(Address from, const control::TicketOpenedT& opened);
    void on(Address from, const control::TicketClosedT& closed);
    void remove_member(PlayerId player);
    void submit(TicketId id);
    void park(TicketId id);
    void submit_parked();
    [[nodiscard]] MatchTime match_time(TimePoint at) const {
        return std::chrono::floor<MatchTime>(at - started_at_);
    }
    [[nodiscard]] std::optional<std::size_t> find_mode(std::string_view name) const;

    // match_rooms.cpp: reservations and the directory.
    RoomHandle open_room(const Queue& queue, std::span<const Seating> seatings);
    void reserve(RoomHandle handle, std::span<const Seating> seatings, bool opens);
    void finish_reserving(std::uint64_t serial, bool accepted);
    void on(Address from, const control::ServerReadyT& ready);
    void on(Address from, const control::RoomStatusT& status);
    void offer(RoomHandle handle);
    void forget_room(RoomHandle handle);
    void forget_server(std::uint8_t server);
    void expire_reservations();
    void check_servers();

    Runtime& runtime_;
    ControlSender control_{runtime_};
    TimePoint started_at_ = runtime_.now();
    std::deque<Queue> queues_;
    Slab<TicketId, Group> groups_;
    tsl::robin_map<PlayerId, TicketId> group_of_;
    std::vector<TicketId> parked_;
    Directory directory_;
    /// By serial, and so by deadline.
    std::map<std::uint64_t, Reserving> reserving_;
    /// Starts at random, so that an answer meant for an earlier match process fits nothing.
    std::uint64_t last_serial_ = runtime_.random() >> 1;
    Every tick_{tick_length};
    Every server_check_{1s};
};

}  // namespace ringside
