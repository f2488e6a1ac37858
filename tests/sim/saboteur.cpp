#include "sim/saboteur.h"

namespace ringside::sim {

Saboteur::Saboteur(World& world, const Scenario& scenario, Hosts& hosts, Database& database)
    : world_(world), scenario_(scenario), hosts_(hosts), database_(database) {
    using enum Fault;
    for (const Fault fault :
         {gate_crash, logic_crash, logic_crash, match_crash, room_crash, room_crash, freeze, full_ring}) {
        if (scenario.faults.has(fault)) menu_.push_back(fault);
    }
    if (!menu_.empty()) plan_next();
    // These stop most play for a while, so a run has few.
    for (const Fault fault : {redis_outage, host_death, partition, drain}) {
        for (unsigned left = scenario.faults.has(fault) ? world.dice().between(1, 2) : 0; left > 0; --left)
            world.after(world.dice().between(1s, scenario.length), [this, fault] { inject(fault); });
    }
}

void Saboteur::plan_next() {
    world_.after(world_.dice().between(1ms, scenario_.fault_pause), [this] {
        if (world_.is_healed()) return;
        inject(world_.dice().pick(menu_));
        plan_next();
    });
}

void Saboteur::inject(Fault fault) {
    Dice& dice = world_.dice();
    Host& host = any_host(dice, hosts_);
    switch (fault) {
        case Fault::freeze: {
            Node& node = any_node(host);
            return node.freeze(up_to_one_of({100ms, 1500ms, 9s}));
        }
        case Fault::full_ring: {
            // Most can go wrong on the way from a room to its players.
            const bool feeds_players = dice.one_in(3);
            Node& from = feeds_players ? any_node(host, Role::room) : any_node(host);
            const Node& to = feeds_players ? any_node(host, Role::gate) : any_node(host);
            return from.fill_ring(to.self(), up_to_one_of({100ms, 1s, 4s}));
        }
        case Fault::redis_outage:
            world_.note(fault, "redis");
            return database_.outage.extend(world_.now(), up_to_one_of({500ms, 4s, 4s, 60s}), dice.one_in(2));
        case Fault::host_death: return host.die();
        case Fault::partition: return host.cut_off(up_to_one_of({1s, 8s, 8s, 30s}));
        case Fault::drain: return host.drain(up_to_one_of({1s, 8s}));
        default: {
            Node& node = any_node(host, Role{raw(fault)});
            return node.crash_at(CrashPoint{static_cast<std::uint8_t>(dice.between(0, crash_points - 1))});
        }
    }
}

Node& Saboteur::any_node(Host& host) { return *world_.dice().pick(host.processes()).second.node; }

Node& Saboteur::any_node(Host& host, Role role) {
    while (true) {
        if (Node& node = any_node(host); node.self().role == role) return node;
    }
}

Millis Saboteur::up_to_one_of(std::initializer_list<Millis> limits) {
    return world_.dice().between(1ms, world_.dice().pick(limits));
}

}  // namespace ringside::sim
