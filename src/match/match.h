#pragma once

#include <ringside/server.h>

#include <map>
#include <set>

#include "base/timer_queue.h"
#include "config/config.h"
#include "match/admin_commands.h"
#include "match/directory.h"
#include "match/room_list.h"
#include "service/control.h"

namespace ringside {

/// Gives tickets to their mode's matcher, and turns its results into reservations in rooms.
/// All that it holds is a copy, which logic and the rooms announce again after a restart.
class Match final : public Service, public AdminCommands {
public:
    Match(Runtime& runtime, const Config& config, const Catalog& catalog, ModeGaugeTable* shown = nullptr);

    void on_peer_started(Address peer) override;
    void on_record(Address from, Record record) override;
    void on_turn() override;
    [[nodiscard]] TimePoint next_deadline() const override;

    /// In a world: drops the tickets and rooms of a host that is gone, or is about to announce them again.
    void forget_host(HostId host);

    // match_desk.cpp
    std::vector<RoomSummary> list_rooms() override { return listed_.summaries(runtime_.now()); }
    void close_room(RoomId room) override { listed_.tell<control::CloseRoomT>(room, control_); }
    void save_room(RoomId room) override { listed_.tell<control::SaveRoomT>(room, control_); }
    void announce(const std::string& text) override;
    void player_changed(PlayerId player, wire::KickReason reason) override;

private:
    void show_modes(ModeGaugeTable& shown);
    void count_waiting();

    friend struct ModeQueue;

    struct Member {
        control::TicketOpenedT ticket;
        TimePoint since;
        Address logic;
    };

    /// The players behind one Ticket: one alone, or a party.
    struct Group {
        enum class State : std::uint8_t {
            /// Waits for the rest of the party.
            gathering,
            /// With the matcher.
            matching,
            /// Waits to be given to the matcher again.
            parked,
            /// A room is asked for its seats.
            reserving,
        };

        ModeQueue* queue = nullptr;
        State state = State::gathering;
        /// Never empty, and all of one party and version.
        std::vector<Member> members;
        bool told_of_stall = false;
    };

    /// A Reserve that has no answer yet.
    struct Reserving {
        RoomKey room;
        Address server;
        std::uint16_t seats = 0;
        std::vector<TicketId> tickets;
        TimePoint deadline;
    };

    // match_groups.cpp
    void on(Address from, const control::TicketOpenedT& opened);
    void on(Address from, const control::TicketClosedT& closed);
    void on(Address from, const control::PartyNewsT& news);
    /// Returns the member's group, if that is now complete.
    std::optional<TicketId> enrol(Member member);
    std::optional<TicketId> party_group(const control::TicketOpenedT& ticket);
    [[nodiscard]] const Member* find_member(PlayerId player);
    void remove_member(PlayerId player);
    void remove_members(const std::function<bool(Address logic)>& is_chosen);
    /// Returns the members who were still waiting in it.
    std::vector<Member> dissolve(TicketId id);
    void refuse(const Member& member, wire::RefundReason reason);

    // match.cpp: the matchers.
    void submit(TicketId id);
    void park(TicketId id);
    void submit_parked();
    /// Null for a mode that this host lacks.
    ModeQueue* find_queue(const std::string& mode, const std::string& code);
    [[nodiscard]] MatchTime match_time(TimePoint at) const {
        return std::chrono::floor<MatchTime>(at - started_at_);
    }

    // match_rooms.cpp: reservations and the directory.
    RoomHandle open_room(ModeQueue& queue, std::span<const Seating> seatings);
    HostId commonest_host(std::span<const Seating> seatings);
    void reserve(RoomHandle handle, std::span<const Seating> seatings, bool opens);
    void finish_reserving(std::uint64_t serial, bool accepted);
    void on(Address from, const control::ServerReadyT& ready);
    void on(Address from, const control::RoomStatusT& status);
    void on(Address from, const control::WrongFeeT& wrong);
    void on(Address from, const control::SeatRevokeT& revoke);
    void offer(RoomHandle handle);
    void forget_room(RoomHandle handle);
    void forget_server(Address server);
    void expire_reservations();
    void check_servers();

    Runtime& runtime_;
    ControlSender control_{runtime_};
    TimePoint started_at_ = runtime_.now();
    std::map<std::string, ModeQueue, std::less<>> queues_;
    /// By code.
    std::map<std::string, ModeQueue, std::less<>> private_queues_;
    Slab<TicketId, Group> groups_;
    tsl::robin_map<PlayerId, TicketId> group_of_;
    /// The groups that are not yet `reserving`, by party.
    std::map<std::string, TicketId, std::less<>> parties_;
    std::deque<TicketId> parked_;
    /// At the start, tickets wait a moment for these room processes to announce their rooms.
    std::set<Address> awaited_;
    Directory directory_;
    /// Empty in a world, where each host lists its own.
    RoomList listed_;
    /// By serial, and so by deadline.
    std::map<std::uint64_t, Reserving> reserving_;
    /// Starts at random, so that an answer meant for an earlier match process fits nothing.
    std::uint64_t last_serial_ = runtime_.random() >> 1;
    Every tick_{tick_length};
    Every server_check_{1s};
};

}  // namespace ringside
