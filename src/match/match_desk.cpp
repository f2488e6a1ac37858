// What the operator sees of matching, and asks of it.

#include "match/match.h"

namespace ringside {

void Match::show_modes(ModeBoard& shown) {
    auto queue = queues_.begin();
    for (ModeGauges& gauges : shown) {
        const std::string name = queue != queues_.end() ? queue->first : std::string{};
        if (name != gauges.name.data()) {
            std::construct_at(&gauges);
            name.copy(gauges.name.data(), gauges.name.size() - 1);
        }
        if (queue != queues_.end()) (queue++)->second.gauges = &gauges;
    }
}

void Match::count_waiting() {
    std::map<ModeGauges*, std::size_t> players;
    for (const auto& [name, queue] : queues_) players[queue.gauges] = 0;
    groups_.for_each(
        [&](TicketId, const Group& group) { players[group.queue->gauges] += group.members.size(); });
    players.erase(nullptr);
    for (const auto& [gauges, count] : players) gauges->waiting.set(count);
}

std::vector<RoomSummary> Match::list_rooms() {
    std::vector<RoomSummary> rooms;
    directory_.rooms().for_each([&](RoomHandle, const Directory::Room& room) {
        rooms.push_back({room.key.id(), room.queue->mode.name, room.server, !room.queue->code.empty(),
                         std::chrono::floor<Millis>(runtime_.now() - room.opened_at), room.players});
    });
    for (const auto& [id, room] : retired_rooms_) {
        rooms.push_back({id, room.status.mode, room.server, !room.status.code.empty(),
                         std::chrono::floor<Millis>(runtime_.now() - room.opened_at), room.status.players});
    }
    return rooms;
}

bool Match::close_room(RoomId room) {
    if (const auto retired = retired_rooms_.find(room); retired != retired_rooms_.end()) {
        control_.send(Address::room(retired->second.server),
                      control::CloseRoomT{.room = retired->second.status.room});
        return true;
    }
    bool is_known = false;
    directory_.rooms().for_each([&](RoomHandle, const Directory::Room& known) {
        if (known.key.id() != room) return;
        control_.send(Address::room(known.server), control::CloseRoomT{.room = known.key});
        is_known = true;
    });
    return is_known;
}

void Match::announce(const std::string& text) {
    control_.send(Address::logic(0), control::TellEveryoneT{.text = text});
}

void Match::player_changed(PlayerId player, wire::KickReason reason) {
    control_.send(runtime_.logic_of(player), control::PlayerChangedT{.player = player, .reason = reason});
}

}  // namespace ringside
