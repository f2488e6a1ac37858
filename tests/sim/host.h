#pragma once

#include <ringside/server.h>

#include "gate/connection_table.h"
#include "room/room_memory.h"
#include "room/room_state.h"
#include "sim/database.h"
#include "sim/network.h"
#include "sim/sim_game.h"

namespace ringside::sim {

/// Every process of one host, and the shared memory between them.
class Host {
public:
    /// Each role leaves empty what it does not use. `redis` and `service` die with the process.
    struct Process {
        std::unique_ptr<Node> node;
        std::unique_ptr<DelayedRedis> redis;
        std::unique_ptr<GateNetwork> network;
        std::unique_ptr<Service> service;
    };

    Host(World& world, const Scenario& scenario, Database& database);

    [[nodiscard]] const std::map<Address, Process>& processes() const { return processes_; }
    [[nodiscard]] const Referee& referee() const { return referee_; }
    GateNetwork& any_gate();
    void for_each_room(const std::function<void(const RoomState&)>& visit) const;
    /// Every process dies with the shared memory, and the host boots again.
    void die();

private:
    Channel& channel(Address from, Address to);
    void start(Address address, Process& process);
    void start_after(Duration delay, Address address, Process& process);
    void on_crash(Address address, Process& process);

    World& world_;
    const Scenario& scenario_;
    Database& database_;
    Referee referee_;
    Catalog catalog_;
    MapShelf maps_;
    std::map<Address, HeapRoomMemory> room_memory_;
    std::map<std::pair<Address, Address>, Channel> channels_;
    std::map<Address, SlotCounters> counters_;
    std::map<Address, Process> processes_;
};

}  // namespace ringside::sim
