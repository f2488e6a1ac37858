#pragma once

#include "match/directory.h"
#include "match/groups.h"

namespace ringside {

/// Asks rooms to reserve seats for groups, and keeps each request until its answer or its deadline.
class Reservations {
public:
    Reservations(Runtime& runtime, Groups& groups, Directory& directory)
        : runtime_(runtime), groups_(groups), directory_(directory) {}

    /// `none` when no room process has capacity.
    RoomHandle open_room(ModeQueue& queue, std::span<const Seating> seatings);
    void join_room(RoomHandle room, Seating seating) { reserve(room, {&seating, 1}, false); }

    /// False when no such request is pending, because the answer is late or repeated.
    bool finish(std::uint64_t serial, bool is_accepted);
    /// Refunds the request's players, if it is pending.
    void refuse(std::uint64_t serial, wire::RefundReason reason);
    /// Treats all requests to this room process as not accepted.
    void cancel_all(Address server);
    /// A room process that has let a deadline pass.
    [[nodiscard]] std::optional<Address> overdue_server() const;

private:
    struct Request {
        RoomKey room;
        Address server;
        std::uint16_t seats = 0;
        std::vector<TicketId> tickets;
        TimePoint deadline;
    };

    HostId host_of_most_players(std::span<const Seating> seatings);
    void reserve(RoomHandle handle, std::span<const Seating> seatings, bool opens);

    Runtime& runtime_;
    Groups& groups_;
    Directory& directory_;
    ControlSender control_{runtime_};
    /// By serial, which is also the order of deadlines.
    std::map<std::uint64_t, Request> pending_;
    /// Starts at random, so that an answer meant for an earlier match process fits no request.
    std::uint64_t last_serial_ = runtime_.random() >> 1;
};

}  // namespace ringside
