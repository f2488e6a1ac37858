#pragma once

#include "sim/host.h"

namespace ringside::sim {

/// Injects the scenario's faults at random times, until the world heals.
class Saboteur {
public:
    Saboteur(World& world, const Scenario& scenario, Hosts& hosts, Database& database);

private:
    void plan_next();
    void inject(Fault fault);
    Node& any_node(Host& host);
    Node& any_node(Host& host, Role role);
    Millis up_to_one_of(std::initializer_list<Millis> limits);

    World& world_;
    const Scenario& scenario_;
    Hosts& hosts_;
    Database& database_;
    /// A kind is listed as often as it should be drawn.
    std::vector<Fault> menu_;
};

}  // namespace ringside::sim
