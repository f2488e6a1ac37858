#include "persist/redis/redis_group.h"

#include <fmt/format.h>
#include <netinet/in.h>

namespace ringside::test {
namespace {

Arguments on_port(Arguments options, std::uint16_t port) {
    options.insert(options.begin(), {"--bind", "127.0.0.1", "--port", std::to_string(port),
                                     "--repl-diskless-sync-delay", "0"});
    return options;
}

Arguments in_cluster(const std::string& bus_port) {
    return {"--cluster-enabled", "yes", "--cluster-port", bus_port};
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

void PortRedis::await_replicas(unsigned count) const {
    const auto are_online = [&] {
        // ROLE lists three values for each replica that is online.
        return redis.list({"ROLE"}).size() == 2 + (3 * count) &&
               redis.run({"WAIT", "0", "0"}) == std::to_string(count);
    };
    await(are_online, "the replicas did not catch up");
}

SentinelGroup::SentinelGroup() {
    primary.await_replicas(1);
    const std::string settings = fmt::format(
        "bind 127.0.0.1\nport {}\ndir {}\nsentinel monitor main 127.0.0.1 {} 1\nsentinel "
        "down-after-milliseconds main 2000\n"
        "sentinel failover-timeout main 3000\n",
        sentinel_port, folder.path().string(), primary.port);
    sentinel.emplace(Arguments{"redis-server", folder.write("sentinel.conf", settings), "--sentinel",
                               "--logfile", "sentinel.log"});
    await([&] { return ask("REPLICAS").find("master-link-status\nok") != std::string::npos; },
          "the Sentinel did not find the replica");
}

std::string SentinelGroup::ask(const std::string& question) const {
    return run_program({"redis-cli", "-p", std::to_string(sentinel_port), "SENTINEL", question, "main"})
        .output;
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
    for (const std::string& bus_port : bus_ports) shards.emplace_back(in_cluster(bus_port));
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

PortRedis& SmallCluster::add_replica() {
    const std::string bus_port = std::to_string(PortRedis::free_port());
    PortRedis& added = replica.emplace(in_cluster(bus_port));
    const std::string primary = shards[0].redis.run({"CLUSTER", "MYID"});
    for (const PortRedis& shard : shards)
        shard.redis.run({"CLUSTER", "MEET", "127.0.0.1", std::to_string(added.port), bus_port});
    await([&] { return added.says({"CLUSTER", "NODES"}, primary); }, "the replica did not join");
    await([&] { return added.says({"CLUSTER", "INFO"}, "cluster_state:ok"); }, "the replica knows no slots");
    added.redis.run({"CLUSTER", "REPLICATE", primary});
    shards[0].await_replicas(1);
    for (const PortRedis& shard : shards)
        await([&] { return shard.says({"CLUSTER", "NODES"}, "slave " + primary); }, "the replica is unknown");
    return added;
}

void SmallCluster::fail(PortRedis& node, const std::string& flags) {
    node.redis.kill();
    const PortRedis& survivor = &node == &shards[0] ? *replica : shards[0];
    // It is short only for as long as it must be, so that a busy machine fails no other node.
    const auto set_node_timeout = [&](const std::string& millis) {
        for (const PortRedis* each : {&survivor, &std::as_const(shards[1])})
            each->redis.run({"CONFIG", "SET", "cluster-node-timeout", millis});
    };
    set_node_timeout("1000");
    await([&] { return survivor.says({"CLUSTER", "NODES"}, flags + ' '); }, "the Cluster did not notice");
    set_node_timeout("15000");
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
