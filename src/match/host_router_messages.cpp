// What goes from host to host without the matcher: news of players and parties, and the operator's commands.

#include "match/host_router.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

constexpr const char* room_list_life_ms = "10000";

}  // namespace

void HostRouter::route(const control::PartyNewsT& news) { tell_holder(news.to, encoder_.encode(news)); }

void HostRouter::route(const control::PlayerChangedT& changed) {
    const Bytes message = encoder_.encode(changed);
    changed.host != 0 ? tell_host(changed.host, message) : tell_holder(changed.player, message);
}

void HostRouter::tell_holder(PlayerId player, Bytes message) {
    links_.redis.send({"HGET", layout::record_key(player), "host"},
                      [this, message = Buffer{message.begin(), message.end()}](const redisReply* reply) {
                          if (!succeeded(reply, "to find a player's host"))
                              return tell_all_hosts(Bytes{message});
                          const HostId holder = parse_number<HostId>(text_of(*reply)).value_or(0);
                          if (holder != 0) tell_host(holder, message);
                          // It may be gone, and logic then takes the player over.
                          if (holder != runtime_.host_id() && world_.find(holder) == nullptr)
                              run_errand(message);
                      });
}

void HostRouter::tell_host(HostId host, Bytes message) {
    if (host == runtime_.host_id()) return run_errand(message);
    post_.send(host, {.way = control::Way::to_host, .message = {message.begin(), message.end()}});
}

void HostRouter::tell_all_hosts(Bytes message) {
    for (const ClusterHost& host : world_.hosts()) {
        if (host.id != runtime_.host_id()) tell_host(host.id, message);
    }
    run_errand(message);
}

void HostRouter::run_errand(Bytes message) {
    using namespace control;
    dispatch_control<PartyNews, PlayerChanged, TellEveryone, CloseRoom, ListRooms>(
        message, [this](const auto& errand) { on(errand); });
}

void HostRouter::on(const control::PartyNewsT& news) {
    if (news.to != PlayerId::none) return control_.send(runtime_.logic_of(news.to), news);
    for (unsigned shard = 0; shard < runtime_.logics(); ++shard) control_.send(Address::logic(shard), news);
}

void HostRouter::on(const control::ListRoomsT& wanted) {
    const std::string key = layout::room_list_key(wanted.list);
    std::vector<std::string> command{"RPUSH", key};
    std::vector<RoomSummary> rooms = list_rooms();
    rooms.emplace_back();
    for (RoomSummary& room : rooms) {
        room.host = config_.host.name;
        command.emplace_back(text_of(encoder_.encode(room)));
    }
    const auto check = [](const redisReply* reply) { succeeded(reply, "to list this host's rooms"); };
    links_.redis.send(std::move(command), check);
    links_.redis.send({"PEXPIRE", key, room_list_life_ms}, check);
}

}  // namespace ringside
