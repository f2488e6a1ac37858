#include "sim/host.h"

#include "gate/gate.h"
#include "logic/logic.h"
#include "match/match.h"
#include "play/scoring_game.h"
#include "room/room_server.h"
#include "shm/fabric.h"
#include "sim/checks.h"

namespace ringside::sim {

Host::Host(World& world, const Scenario& scenario, Database& database)
    : world_(world), scenario_(scenario), database_(database) {
    catalog_.add_game<test::ScoringGame>("scoring");
    const Config::Processes& counts = scenario.config.processes;
    for (const Address address : all_addresses) {
        const std::array wanted{counts.gates, counts.logics, 1U, counts.rooms, 0U};
        if (address.index < wanted.at(raw(address.role)))
            processes_[address].node = std::make_unique<Node>(world, scenario, address);
    }
    for (auto& [address, process] : processes_) start(address, process);
}

Channel& Host::channel(Address from, Address to) {
    return channels_.try_emplace({from, to}, scenario_.ring_capacity).first->second;
}

void Host::start(Address address, Process& process) {
    Node& node = *process.node;
    for (const auto& [peer, other] : processes_) {
        if (ring_capacity(address.role, peer.role) != 0)
            node.attach(*other.node, channel(address, peer), channel(peer, address));
    }
    if (address.role == Role::gate || address.role == Role::logic)
        process.redis = std::make_unique<DelayedRedis>(world_, scenario_.redis, database_, node);

    const Config& config = scenario_.config;
    World::Step flush;
    if (address.role == Role::gate) {
        process.network = std::make_unique<GateNetwork>(world_, scenario_.network, node);
        auto gate =
            std::make_unique<Gate>(node, config, *process.redis, *process.network, counters_[address]);
        process.network->start(*gate);
        process.service = std::move(gate);
        flush = [&process] { process.network->flush(); };
    } else if (address.role == Role::logic) {
        process.service = std::make_unique<Logic>(node, config, catalog_, *process.redis);
    } else if (address.role == Role::match) {
        process.service = std::make_unique<Match>(node, config, catalog_);
    } else {
        process.service = std::make_unique<RoomServer>(node, config, catalog_, maps_, room_memory_[address]);
        flush = [this] { check_seats(world_, *this); };
    }
    node.start(*process.service, std::move(flush));
}

GateNetwork& Host::any_gate() {
    return *processes_.at(Address::gate(world_.dice().between(0, scenario_.config.processes.gates - 1)))
                .network;
}

void Host::for_each_room(const std::function<void(const RoomState&)>& visit) const {
    for (const auto& [address, process] : processes_) {
        if (address.role == Role::room)
            static_cast<RoomServer&>(*process.service).for_each_room(std::ref(visit));
    }
}

}  // namespace ringside::sim
