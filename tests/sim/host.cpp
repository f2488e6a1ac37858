#include "sim/host.h"

#include "gate/gate.h"
#include "logic/logic.h"
#include "match/envoy.h"
#include "room/room_server.h"
#include "shm/fabric.h"
#include "sim/checks.h"

namespace ringside::sim {

Host::Host(World& world, const Scenario& scenario, Database& database, Referee& referee, unsigned number)
    : world_(world),
      scenario_(scenario),
      database_(database),
      config_(scenario.config),
      board_{.boot = 1 + (HostId{100} * number)} {
    if (scenario.hosts > 1) {
        config_.host = {.name = fmt::format("host-{}", number), .address = std::to_string(number), .port = 1};
        board_.skew = world.dice().between(0ms, 20min) - 10min;
    }
    GameType& game = catalog_.games[game_name];
    game.create = [&referee] { return std::make_unique<SimGame>(referee); };
    game.with_lobby<SimLobby>();
    const Config::Processes& counts = scenario.config.processes;
    for (const Address address : all_addresses) {
        const std::array wanted{counts.gates, counts.logics, 1U, counts.rooms, 0U};
        if (address.index >= wanted.at(raw(address.role))) continue;
        Process& process = processes_[address];
        process.node = std::make_unique<Node>(world, scenario, board_, address);
        if (address.role == Role::gate)
            process.network = std::make_unique<GateNetwork>(world, scenario.network, *process.node);
    }
    for (auto& [address, process] : processes_) start(address, process);
}

Channel& Host::channel(Address from, Address to) {
    // A room that catches up after a freeze sends seconds of messages in one record.
    const bool is_wide = from.role == Role::room && to.role == Role::gate;
    return channels_.try_emplace({from, to}, is_wide ? 16384 : scenario_.ring_capacity).first->second;
}

void Host::start(Address address, Process& process) {
    Node& node = *process.node;
    for (const auto& [peer, other] : processes_) {
        if (ring_capacity(address.role, peer.role) != 0)
            node.attach(*other.node, channel(address, peer), channel(peer, address));
    }
    const Config& config = config_;
    const auto link = [&] {
        return std::make_unique<DelayedRedis>(world_, scenario_, database_, partition_, node);
    };
    const bool is_envoy = address.role == Role::match && config.is_in_world();
    if (address.role == Role::gate || address.role == Role::logic || is_envoy) process.redis = link();
    if (address.role == Role::gate) {
        auto gate =
            std::make_unique<Gate>(node, config, *process.redis, *process.network, counters_[address]);
        process.network->start(*gate);
        process.service = std::move(gate);
    } else if (address.role == Role::logic) {
        process.service = std::make_unique<Logic>(node, config, catalog_, *process.redis);
    } else if (is_envoy) {
        process.inbox = link();
        for (auto& [key, inbox] : database_.inboxes) inbox.may_have_letters = true;
        process.service = std::make_unique<Envoy>(
            node, config, catalog_, Envoy::Links{*process.redis, *process.inbox, [] { return "0"; }});
    } else if (address.role == Role::match) {
        process.service = std::make_unique<Match>(node, config, catalog_);
    } else {
        process.service = std::make_unique<RoomServer>(node, config, catalog_, maps_, room_memory_[address]);
    }
    const auto flush = [this, address, &process] {
        if (process.network) process.network->flush();
        if (process.redis) process.redis->flush();
        if (process.inbox) process.inbox->flush();
        if (address.role == Role::room) check_seats(world_, *this);
    };
    node.start(*process.service, {flush, [this, address, &process] { on_crash(address, process); }});
}

void Host::start_after(Duration delay, Address address, Process& process) {
    world_.after(delay, [this, address, &process, generation = process.node->generation()] {
        if (generation != process.node->generation() || process.service) return;
        world_.trace("{} starts", address.name());
        start(address, process);
    });
}

void Host::on_crash(Address address, Process& process) {
    process.service.reset();
    process.redis.reset();
    process.inbox.reset();
    if (process.network) process.network->reset_sockets();
    Dice& dice = world_.dice();
    start_after(dice.between(1ms, dice.pick({10ms, 200ms, 200ms, 3000ms})), address, process);
}

void Host::die() {
    world_.note(Fault::host_death, config_.host.name);
    board_ = {.boot = board_.boot + 1, .skew = board_.skew};
    for (auto& [address, process] : processes_) {
        process.node->lose_host();
        start_after(world_.dice().between(1ms, 3s), address, process);
    }
    channels_.clear();
    counters_.clear();
    room_memory_.clear();
}

void Host::cut_off(Duration length) {
    world_.note(Fault::partition, config_.host.name);
    partition_.extend(world_.now(), length, world_.dice().one_in(2));
}

void Host::drain(Duration length) {
    world_.note(Fault::drain, config_.host.name);
    board_.drain_deadline = world_.now() + 1h;
    world_.after(length, [this] { board_.drain_deadline = never; });
}

GateNetwork& Host::any_gate() {
    return *processes_.at(Address::gate(world_.dice().between(0, scenario_.config.processes.gates - 1)))
                .network;
}

void Host::for_each_room(const std::function<void(const RoomState&)>& visit) const {
    for (const auto& [address, process] : processes_) {
        if (address.role == Role::room && process.service)
            static_cast<RoomServer&>(*process.service).for_each_room(std::ref(visit));
    }
}

}  // namespace ringside::sim
