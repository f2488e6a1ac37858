// Reserves seats in rooms, and keeps the directory.

#include "base/log.h"
#include "match/match.h"

namespace ringside {
namespace {

constexpr Duration reserve_timeout = 2s;
constexpr Duration room_check_interval = 60s;

}  // namespace

HostId Match::commonest_host(std::span<const Seating> seatings) {
    std::map<HostId, std::size_t> players;
    for (const Seating& seating : seatings) {
        for (const Member& member : groups_[seating.ticket].members) ++players[member.logic.host];
    }
    return players.empty()
               ? 0
               : std::ranges::max_element(players, {}, [](const auto& entry) { return entry.second; })->first;
}

RoomHandle Match::open_room(ModeQueue& queue, std::span<const Seating> seatings) {
    const std::optional<Address> server = directory_.emptiest_server(commonest_host(seatings));
    if (!server) {
        for (const Seating& seating : seatings) {
            park(seating.ticket);
            Group& group = groups_[seating.ticket];
            if (std::exchange(group.told_of_stall, true)) continue;
            for (const Member& member : group.members) {
                control_.send(member.logic, control::TicketStalledT{.claim = member.ticket.claim});
            }
        }
        return RoomHandle::none;
    }
    const RoomId id{runtime_.random() | 1U};
    const RoomHandle handle = directory_.add({.key = {id, runtime_.random()},
                                              .server = *server,
                                              .queue = &queue,
                                              .free_seats = queue.mode.room_size,
                                              .opened_at = runtime_.now(),
                                              .heard_at = runtime_.now()});
    reserve(handle, seatings, true);
    return handle;
}

void Match::reserve(RoomHandle handle, std::span<const Seating> seatings, bool opens) {
    Directory::Room& room = directory_.rooms()[handle];
    control::ReserveT message{.serial = ++last_serial_, .room = room.key, .fee = room.queue->mode.fee};
    if (opens) {
        message.mode = room.queue->mode.name;
        message.code = room.queue->code;
        message.seed = runtime_.random();
    }
    Reserving reserving{
        .room = room.key, .server = room.server, .deadline = runtime_.now() + reserve_timeout};
    for (const Seating& seating : seatings) {
        Group& group = groups_[seating.ticket];
        group.state = Group::State::reserving;
        reserving.tickets.push_back(seating.ticket);
        parties_.erase(group.members.front().ticket.party);
        for (const Member& member : group.members) {
            message.seats.emplace_back(member.ticket.claim, member.ticket.rating, seating.team);
        }
    }
    reserving.seats = static_cast<std::uint16_t>(message.seats.size());
    room.promised_seats += reserving.seats;
    reserving_.emplace(message.serial, std::move(reserving));
    control_.send(room.server, message);
}

void Match::finish_reserving(std::uint64_t serial, bool accepted) {
    const Reserving reserving = std::move(reserving_.extract(serial).mapped());
    if (const RoomHandle handle = directory_.find(reserving.room); handle != RoomHandle::none) {
        std::uint16_t& promised = directory_.rooms()[handle].promised_seats;
        promised -= std::min(promised, reserving.seats);
    }
    for (const TicketId id : reserving.tickets) {
        if (!accepted) {
            // Parked until the next tick, so that a room process that keeps refusing is not asked in a loop.
            for (Member& member : dissolve(id)) {
                if (const std::optional<TicketId> complete = enrol(std::move(member))) park(*complete);
            }
            continue;
        }
        for (const Member& member : groups_[id].members) {
            if (ModeGauges* gauges = groups_[id].queue->gauges)
                gauges->wait_time.observe(runtime_.now() - member.since);
            control_.send(member.logic, control::AssignedT{.claim = member.ticket.claim,
                                                           .room = reserving.room,
                                                           .server = reserving.server.index,
                                                           .host = reserving.server.host});
        }
        dissolve(id);
    }
}

void Match::on(Address from, const control::ServerReadyT& ready) {
    directory_.servers()[from].capacity = ready.capacity;
    awaited_.erase(from);
    for (auto& [code, queue] : private_queues_) {
        if (queue.awaited_server == from) queue.awaited_server.reset();
    }
    submit_parked();
}

void Match::on(Address from, const control::RoomStatusT& status) {
    if (reserving_.contains(status.serial)) {
        finish_reserving(status.serial, status.accepted);
    } else if (status.accepted) {
        control_.send(from, control::ReleaseT{.serial = status.serial, .room = status.room});
    }

    if (from.host == 0) listed_.note(from, status, runtime_.now());
    RoomHandle handle = directory_.find(status.room);
    ModeQueue* queue = status.closed ? nullptr : find_queue(status.mode, status.code);
    if (queue == nullptr) {
        if (handle != RoomHandle::none) forget_room(handle);
        if (status.played && !status.code.empty())
            control_.send(Address::logic(0), control::CodeEndedT{.code = status.code});
    } else {
        if (handle == RoomHandle::none)
            handle = directory_.add({.key = status.room, .server = from, .queue = queue});
        Directory::Room& room = directory_.rooms()[handle];
        room.has_players = !status.players.empty();
        room.free_seats = status.free_seats;
        room.rating = status.rating;
        room.opened_at = runtime_.now() - Millis{status.age_ms};
        room.heard_at = runtime_.now();
        offer(handle);
    }
}

void Match::on(Address /*from*/, const control::WrongFeeT& wrong) {
    if (auto reserving = reserving_.extract(wrong.serial)) {
        for (const TicketId id : reserving.mapped().tickets) {
            for (const Member& member : dissolve(id)) refuse(member, wire::RefundReason::fee_changed);
        }
    }
    if (const RoomHandle handle = directory_.find(wrong.room); handle != RoomHandle::none)
        forget_room(handle);
}

/// If the room is not known, its reservation lapses by itself.
void Match::on(Address /*from*/, const control::SeatRevokeT& revoke) {
    if (const RoomHandle handle = directory_.find(revoke.room); handle != RoomHandle::none)
        control_.send(directory_.rooms()[handle].server, revoke);
}

void Match::offer(RoomHandle handle) {
    const Directory::Room& room = directory_.rooms()[handle];
    const auto free_seats = static_cast<std::uint16_t>(std::max(room.free_seats - room.promised_seats, 0));
    room.queue->matcher->on_vacancy({handle, free_seats, room.rating, match_time(room.opened_at)},
                                    match_time(runtime_.now()));
}

void Match::forget_room(RoomHandle handle) {
    Directory::Room& room = directory_.rooms()[handle];
    room.free_seats = 0;
    offer(handle);
    if (!room.queue->code.empty()) room.queue->matcher->clear();
    directory_.remove(handle);
}

void Match::forget_server(Address server) {
    directory_.servers()[server].capacity = 0;
    listed_.forget(server);
    std::vector<std::uint64_t> serials;
    for (const auto& [serial, reserving] : reserving_) {
        if (reserving.server == server) serials.push_back(serial);
    }
    for (const std::uint64_t serial : serials) finish_reserving(serial, false);
    directory_.rooms().for_each([&](RoomHandle handle, const Directory::Room& room) {
        if (room.server != server) return;
        // A second room under the same code would part friends.
        if (!room.queue->code.empty() && room.has_players) room.queue->awaited_server = server;
        forget_room(handle);
    });
}

void Match::expire_reservations() {
    while (!reserving_.empty() && reserving_.begin()->second.deadline <= runtime_.now()) {
        const Address server = reserving_.begin()->second.server;
        log::warning("{} does not answer; its rooms take no players until it does", server.name());
        forget_server(server);
        control_.send(server, control::AnnounceT{});
    }
}

void Match::check_servers() {
    for (const auto& [address, server] : directory_.servers()) {
        if (server.capacity != 0 && runtime_.is_gone(address)) forget_server(address);
    }
    for (auto& [code, queue] : private_queues_) {
        if (queue.awaited_server && runtime_.is_gone(*queue.awaited_server)) queue.awaited_server.reset();
    }
    directory_.rooms().for_each([&](RoomHandle, Directory::Room& room) {
        if (runtime_.now() - room.heard_at < room_check_interval) return;
        room.heard_at = runtime_.now();
        control_.try_send(room.server, control::CheckRoomT{.room = room.key}, tick_length);
    });
}

}  // namespace ringside
