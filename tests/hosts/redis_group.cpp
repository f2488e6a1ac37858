#include "hosts/redis_group.h"

#include <fmt/format.h>
#include <netinet/in.h>

namespace ringside::test {
namespace {

Arguments on_port(Arguments options, std::uint16_t port) {
    options.insert(options.end(), {"--bind", "127.0.0.1", "--port", std::to_string(port),
                                   "--repl-diskless-sync-delay", "0"});
    return options;
}

void await(const std::function<bool()>& condition, const char* what) {
    if (!eventually(condition)) throw Failure{what};
}

}  // namespace

PortRedis::PortRedis(Arguments options, std::uint16_t chosen)
    : port(chosen), redis(on_port(std::move(options), chosen)) {}

std::uint16_t PortRedis::free_port() {
    const Descriptor socket{::socket(AF_INET, SOCK_STREAM, 0)};
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    auto* name = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket.get(), name, size) != 0 || ::getsockname(socket.get(), name, &size) != 0)
        fail_with_errno("bind");
    return ntohs(address.sin_port);
}

bool PortRedis::says(const Arguments& command, std::string_view text) const {
    return redis.run(command).find(text) != std::string::npos;
}

SentinelGroup::SentinelGroup() {
    await([&] { return primary.says({"INFO", "replication"}, "state=online"); },
          "the replica did not catch up");
    const std::string settings = fmt::format(
        "bind 127.0.0.1\nport {}\ndir {}\nsentinel monitor main 127.0.0.1 {} 1\nsentinel "
        "down-after-milliseconds main 2000\n"
        "sentinel failover-timeout main 3000\n",
        sentinel_port, folder.path().string(), primary.port);
    sentinel.emplace(Arguments{"redis-server", folder.write("sentinel.conf", settings), "--sentinel",
                               "--logfile", "sentinel.log"});
    const auto knows_replica = [&] {
        const Outcome answer =
            run_program({"redis-cli", "-p", std::to_string(sentinel_port), "SENTINEL", "REPLICAS", "main"});
        return answer.output.find("master-link-status\nok") != std::string::npos;
    };
    await(knows_replica, "the Sentinel did not find the replica");
}

RedisEndpoint SentinelGroup::endpoint() const {
    return {.accept_data_loss = true,
            .may_have_replicas = true,
            .kind = RedisEndpoint::Kind::sentinel,
            .seeds = {{"127.0.0.1", sentinel_port}},
            .service = "main"};
}

SmallCluster::SmallCluster() {
    const std::array bus_ports{std::to_string(PortRedis::free_port()),
                               std::to_string(PortRedis::free_port())};
    for (const std::string& bus_port : bus_ports)
        shards.emplace_back(Arguments{"--cluster-enabled", "yes", "--cluster-port", bus_port});
    shards[0].redis.run({"CLUSTER", "ADDSLOTSRANGE", "0", "8191"});
    shards[1].redis.run({"CLUSTER", "ADDSLOTSRANGE", "8192", "16383"});
    shards[0].redis.run({"CLUSTER", "MEET", "127.0.0.1", std::to_string(shards[1].port), bus_ports[1]});
    for (const PortRedis& shard : shards)
        await([&] { return shard.says({"CLUSTER", "INFO"}, "cluster_state:ok"); },
              "the Cluster did not form");
}

RedisEndpoint SmallCluster::endpoint() const {
    return {.accept_data_loss = true,
            .may_have_replicas = true,
            .kind = RedisEndpoint::Kind::cluster,
            .seeds = {{"127.0.0.1", shards[0].port}}};
}

void SmallCluster::move_slot(const std::string& key, const std::function<void()>& meanwhile) {
    const std::string slot = shards[0].redis.run({"CLUSTER", "KEYSLOT", key});
    const std::size_t owner = shards[0].redis.run({"CLUSTER", "COUNTKEYSINSLOT", slot}) != "0" ? 0 : 1;
    const TestRedis& from = shards[owner].redis;
    const PortRedis& to = shards[1 - owner];
    const std::string new_owner = to.redis.run({"CLUSTER", "MYID"});
    to.redis.run({"CLUSTER", "SETSLOT", slot, "IMPORTING", from.run({"CLUSTER", "MYID"})});
    from.run({"CLUSTER", "SETSLOT", slot, "MIGRATING", new_owner});
    for (const std::string& moved : from.list({"CLUSTER", "GETKEYSINSLOT", slot, "100"}))
        from.run({"MIGRATE", "127.0.0.1", std::to_string(to.port), moved, "0", "5000"});
    meanwhile();
    to.redis.run({"CLUSTER", "SETSLOT", slot, "NODE", new_owner});
    from.run({"CLUSTER", "SETSLOT", slot, "NODE", new_owner});
}

}  // namespace ringside::test
