#pragma once

#include "base/timer_queue.h"
#include "match/reservations.h"

namespace ringside {

/// Gives tickets to their mode's matcher, and turns its results into reservations in rooms.
/// All that it holds is a copy, which logic and the rooms announce again after a restart.
class Matchmaker {
public:
    Matchmaker(Runtime& runtime, const Config& config, const Catalog& catalog, ModeGaugeTable* gauges);

    /// For a logic or room process.
    void on_peer_started(Address peer);
    void on_message(Address from, const control::Envelope& message);
    void on_turn();
    [[nodiscard]] TimePoint next_deadline() const;

    /// Drops the tickets and rooms of a host that has left the cluster, or is about to announce them again.
    void forget_host(HostId host);

private:
    void on(Address from, const control::TicketOpenedT& opened) { groups_.open_ticket(from, opened); }
    void on(Address /*from*/, const control::TicketClosedT& closed) { groups_.close_ticket(closed.claim); }
    void on(Address from, const control::ServerReadyT& ready);
    void on(Address from, const control::RoomStatusT& status);
    void on(Address from, const control::WrongFeeT& wrong);
    void on(Address from, const control::SeatRevokeT& revoke);
    /// Tells the room's matcher how many seats are free.
    void offer(RoomHandle handle);
    void forget_room(RoomHandle handle);
    void forget_server(Address server);
    void check_servers();

    Runtime& runtime_;
    ControlSender control_{runtime_};
    Directory directory_;
    Groups groups_{runtime_, queues_};
    Reservations reservations_{runtime_, groups_, directory_};
    ModeQueues queues_;
    Every tick_{tick_length};
    Every sweep_{1s};
};

}  // namespace ringside
