#include "admin/cluster_readings.h"

#include <sodium.h>

#include <thread>

#include "admin/host_readings.h"
#include "cluster/roster.h"
#include "config/config_file.h"
#include "persist/stores/layout.h"
#include "service/control.h"

namespace ringside::admin {
namespace {

constexpr Duration listing_patience = 3s;

RedisEndpoint world_redis(const Config& config) {
    if (!config.is_in_cluster())
        throw Failure{"this host is not in a world. That needs host.name and redis.url; see docs/scaling.md"};
    return *config.redis;
}

std::vector<std::string> texts_of(const redisReply& reply) {
    std::vector<std::string> texts;
    for (const redisReply* item : elements_of(reply)) texts.emplace_back(text_of(*item));
    return texts;
}

}  // namespace

ClusterReadings::ClusterReadings(const RunningHost& host, const Catalog& catalog)
    : redis_(world_redis(read_config(published_config(host.run), catalog)), RedisAccess::read_only) {}

nlohmann::ordered_json ClusterReadings::read() {
    const std::string matcher = redis_.ask({"HMGET", layout::cluster_key, "matcher"}, texts_of).at(0);
    nlohmann::ordered_json world{{"hosts", nlohmann::ordered_json::array()}};
    for (const ClusterHost& host : redis_.ask({"HGETALL", layout::hosts_key}, read_hosts)) {
        nlohmann::ordered_json row{{"host", host.name},
                                   {"address", host.address},
                                   {"matcher", std::to_string(host.id) == matcher},
                                   {"draining", host.is_draining},
                                   {"settings", host.settings}};
        const std::string figures = redis_.ask({"HMGET", layout::metrics_key, host.name}, texts_of).at(0);
        FieldReader fields{figures};
        for (const NamedGauge& named : named_gauges()) {
            const auto value = fields.number<std::uint64_t>();
            row[named.name] = value;
            world[named.name] = world.value(named.name, std::uint64_t{}) + value;
        }
        world["hosts"].push_back(std::move(row));
    }
    return world;
}

std::vector<RoomSummary> rooms_of_world(const Launch& launch, AdminCommands& desk) {
    BlockingRedis redis{launch.redis, RedisAccess::read_only};
    std::vector<ClusterHost> awaited = redis.ask({"HGETALL", layout::hosts_key}, read_hosts);
    std::uint64_t list = 0;
    randombytes_buf(&list, sizeof list);
    desk.gather_rooms(list);

    std::vector<RoomSummary> rooms;
    std::size_t read = 0;
    for (const TimePoint end = Clock::now() + listing_patience; !awaited.empty();
         std::this_thread::sleep_for(5ms)) {
        if (Clock::now() > end)
            throw Failure{"the host " + awaited.front().name + " does not answer; try again"};
        for (const std::string& entry :
             redis.ask({"LRANGE", layout::room_list_key(list), std::to_string(read), "-1"}, texts_of)) {
            ++read;
            dispatch_control<control::RoomSummary>(bytes_of(entry), [&](const RoomSummary& room) {
                if (room.id != RoomId::none) return rooms.push_back(room);
                std::erase_if(awaited, [&](const ClusterHost& host) { return host.name == room.host; });
            });
        }
    }
    return rooms;
}

}  // namespace ringside::admin
