#include "cluster/roster.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

std::vector<std::string> cluster_call(const char* function, const Config& config, HostId host) {
    return {"FCALL",
            library::function(function),
            "3",
            layout::cluster_key,
            layout::hosts_key,
            layout::metrics_key,
            config.host.name,
            std::to_string(host)};
}

std::string settings_of(const Config& config) {
    std::string text = config.listen.websocket_port ? "websocket" : "";
    for (const auto& [name, mode] : config.modes)
        text += fmt::format("\n{} {} {} {} {} {}", name, mode.kind, mode.game, mode.room_size, mode.teams,
                            mode.fee);
    boost::crc_32_type checksum;
    checksum.process_bytes(text.data(), text.size());
    return fmt::format("{:08x}", checksum.checksum());
}

std::string description_of(const Config& config, bool is_draining) {
    const std::string& address = config.host.address.empty() ? config.listen.address : config.host.address;
    const auto websocket =
        config.host.websocket_port ? config.host.websocket_port : config.listen.websocket_port;
    return fmt::format("{:d} {} {} {}", is_draining, settings_of(config),
                       host_and_port(address, config.host.port.value_or(config.listen.port)),
                       websocket ? host_and_port(address, *websocket) : "");
}

}  // namespace

std::vector<ClusterHost> read_hosts(const redisReply& entries) {
    std::vector<ClusterHost> hosts;
    for (auto rest = elements_of(entries); rest.size() >= 2; rest = rest.subspan(2)) {
        FieldReader fields{text_of(*rest[1])};
        ClusterHost& host =
            hosts.emplace_back(ClusterHost{std::string{text_of(*rest[0])}, fields.number<HostId>()});
        host.expires = fields.number<std::uint64_t>();
        host.joined = fields.number<std::uint64_t>();
        host.is_draining = fields.text() == "1";
        host.settings = fields.text();
        host.address = fields.text();
        host.websocket_address = fields.text();
    }
    std::ranges::sort(hosts, {}, &ClusterHost::name);
    return hosts;
}

std::vector<std::string> renew_command(const Config& config, const LeaseRequest& request) {
    std::vector<std::string> command = cluster_call("renew_lease", config, request.host);
    command.insert(command.end(), {std::to_string(config.timeouts.lease.count()),
                                   std::to_string(request.known_version), std::to_string(request.known_term),
                                   description_of(config, request.is_draining), request.figures});
    return command;
}

LeaseReply read_lease(const redisReply& reply) {
    const auto parts = elements_of(reply);
    FieldReader fields{text_of(*parts[0])};
    return {.name_holder = fields.number<HostId>(),
            .now = WallTime{Millis{fields.number<std::int64_t>()}},
            .version = fields.number<std::uint64_t>(),
            .term = fields.number<std::uint64_t>(),
            .matcher = fields.number<HostId>(),
            .hosts = read_hosts(*parts[1])};
}

std::vector<std::string> leave_command(const Config& config, HostId host) {
    return cluster_call("leave_world", config, host);
}

}  // namespace ringside
