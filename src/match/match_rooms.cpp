// Reserves seats in rooms, and keeps the directory.

#include "base/log.h"
#include "match/match.h"

namespace ringside {
namespace {

constexpr Duration reserve_timeout = 2s;
constexpr Duration room_check_interval = 60s;

}  // namespace

RoomHandle Match::open_room(const Queue& queue, std::span<const Seating> seatings) {
    const std::optional<std::uint8_t> server = directory_.emptiest_server();
    if (!server) {
        for (const Seating& seating : seatings) {
            park(seating.ticket);
            Group& group = groups_[seating.ticket];
            if (std::exchange(group.told_of_stall, true)) continue;
            for (const Member& member : group.members) {
                control_.send(runtime_.logic_of(member.claim.player()),
                              control::TicketStalledT{.claim = member.claim});
            }
        }
        return RoomHandle::none;
    }
    const RoomId id{runtime_.random() | 1U};
    const RoomHandle handle = directory_.add({.key = {id, runtime_.random()},
                                              .server = *server,
                                              .mode = queue.index,
                                              .free_seats = queue.mode.room_size,
                                              .opened_at = runtime_.now(),
                                              .heard_at = runtime_.now()});
    reserve(handle, seatings, true);
    return handle;
}

void Match::reserve(RoomHandle handle, std::span<const Seating> seatings, bool opens) {
    Directory::Room& room = directory_.rooms()[handle];
    control::ReserveT message{.serial = ++last_serial_, .room = room.key};
    if (opens) {
        message.mode = queues_[room.mode].mode.name;
        message.seed = runtime_.random();
    }
    Reserving reserving{
        .room = room.key, .server = room.server, .deadline = runtime_.now() + reserve_timeout};
    for (const Seating& seating : seatings) {
        Group& group = groups_[seating.ticket];
        group.state = Group::State::reserving;
        reserving.tickets.push_back(seating.ticket);
        for (const Member& member : group.members)
            message.seats.emplace_back(member.claim, member.rating, seating.team);
    }
    reserving.seats = static_cast<std::uint16_t>(message.seats.size());
    room.promised_seats += reserving.seats;
    reserving_.emplace(message.serial, std::move(reserving));
    control_.send(Address::room(room.server), message);
}

void Match::finish_reserving(std::uint64_t serial, bool accepted) {
    const Reserving reserving = std::move(reserving_.extract(serial).mapped());
    if (const RoomHandle handle = directory_.find(reserving.room); handle != RoomHandle::none) {
        std::uint16_t& promised = directory_.rooms()[handle].promised_seats;
        promised -= std::min(promised, reserving.seats);
    }
    for (const TicketId id : reserving.tickets) {
        Group& group = groups_[id];
        const auto is_waiting = [&](const Member& member) {
            const auto known = group_of_.find(member.claim.player());
            return known != group_of_.end() && known->second == id;
        };
        if (!accepted && std::ranges::all_of(group.members, is_waiting)) {
            park(id);
            continue;
        }
        for (const Member& member : group.members) {
            if (is_waiting(member)) group_of_.erase(member.claim.player());
            if (!accepted) continue;
            control_.send(runtime_.logic_of(member.claim.player()),
                          control::AssignedT{
                              .claim = member.claim, .room = reserving.room, .server = reserving.server});
        }
        groups_.erase(id);
    }
}

void Match::on(Address from, const control::ServerReadyT& ready) {
    directory_.server(from.index).capacity = ready.capacity;
    submit_parked();
}

void Match::on(Address from, const control::RoomStatusT& status) {
    if (reserving_.contains(status.serial)) {
        finish_reserving(status.serial, status.accepted);
    } else if (status.accepted) {
        control_.send(from, control::ReleaseT{.serial = status.serial, .room = status.room});
    }

    RoomHandle handle = directory_.find(status.room);
    const std::optional<std::size_t> mode = find_mode(status.mode);
    if (status.closed || !mode) {
        if (handle != RoomHandle::none) forget_room(handle);
    } else {
        if (handle == RoomHandle::none)
            handle = directory_.add({.key = status.room, .server = from.index, .mode = *mode});
        Directory::Room& room = directory_.rooms()[handle];
        room.players = status.players;
        room.free_seats = status.free_seats;
        room.rating = status.rating;
        room.opened_at = runtime_.now() - Millis{status.age_ms};
        room.heard_at = runtime_.now();
        offer(handle);
    }
}

void Match::offer(RoomHandle handle) {
    const Directory::Room& room = directory_.rooms()[handle];
    const auto free_seats = static_cast<std::uint16_t>(std::max(room.free_seats - room.promised_seats, 0));
    queues_[room.mode].matcher->on_vacancy({handle, free_seats, room.rating, match_time(room.opened_at)},
                                           match_time(runtime_.now()));
}

void Match::forget_room(RoomHandle handle) {
    directory_.rooms()[handle].free_seats = 0;
    offer(handle);
    directory_.remove(handle);
}

void Match::forget_server(std::uint8_t server) {
    directory_.server(server).capacity = 0;
    std::vector<std::uint64_t> serials;
    for (const auto& [serial, reserving] : reserving_) {
        if (reserving.server == server) serials.push_back(serial);
    }
    for (const std::uint64_t serial : serials) finish_reserving(serial, false);
    directory_.rooms().for_each([&](RoomHandle handle, const Directory::Room& room) {
        if (room.server == server) forget_room(handle);
    });
}

void Match::expire_reservations() {
    while (!reserving_.empty() && reserving_.begin()->second.deadline <= runtime_.now()) {
        const std::uint8_t server = reserving_.begin()->second.server;
        log::warning("{} does not answer; its rooms take no players until it does",
                     Address::room(server).name());
        forget_server(server);
        control_.send(Address::room(server), control::AnnounceT{});
    }
}

void Match::check_servers() {
    for (std::uint8_t server = 0; server < max_room_servers; ++server) {
        if (directory_.server(server).capacity != 0 && runtime_.is_gone(Address::room(server)))
            forget_server(server);
    }
    directory_.rooms().for_each([&](RoomHandle, Directory::Room& room) {
        if (runtime_.now() - room.heard_at < room_check_interval) return;
        room.heard_at = runtime_.now();
        control_.try_send(Address::room(room.server), control::CheckRoomT{.room = room.key}, tick_length);
    });
}

}  // namespace ringside
