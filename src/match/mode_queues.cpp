#include "match/mode_queues.h"

#include "match/matchers/kinds.h"
#include "match/reservations.h"

namespace ringside {

constexpr Duration longest_warm_up = 300ms;

RoomHandle ModeQueue::open(std::span<const Seating> seatings) {
    return context.reservations.open_room(*this, seatings);
}

void ModeQueue::join(RoomHandle room, Seating seating) { context.reservations.join_room(room, seating); }

void ModeQueue::refuse(TicketId ticket) { context.groups.refuse(ticket, wire::RefundReason::room_full); }

ModeQueues::ModeQueues(Runtime& runtime, const Config& config, const Catalog& catalog,
                       ModeQueue::Context context)
    : runtime_(runtime) {
    for (const auto& [name, mode] : config.modes) {
        ModeQueue& queue = by_mode_.try_emplace(name, context, mode, "").first->second;
        queue.matcher = catalog.kinds.at(mode.kind).create(mode, queue);
    }
    for (unsigned index = 0; index < max_room_servers; ++index) {
        if (runtime.has_ever_run(Address::room(index))) awaited_servers_.insert(Address::room(index));
    }
    // A cluster's room processes are not known in advance. This address never answers, so the whole warm-up
    // passes.
    if (config.is_in_cluster()) awaited_servers_.insert(Address::match());
}

void ModeQueues::show_gauges_in(ModeGaugeTable& table) {
    auto queue = by_mode_.begin();
    for (ModeGauges& gauges : table) {
        const std::string name = queue != by_mode_.end() ? queue->first : std::string{};
        if (name != gauges.name.data()) {
            std::construct_at(&gauges);
            name.copy(gauges.name.data(), gauges.name.size() - 1);
        }
        if (queue == by_mode_.end()) continue;
        queue->second.gauges = &gauges;
        ++queue;
    }
}

ModeQueue* ModeQueues::find(const std::string& mode, const std::string& code) {
    const auto found = by_mode_.find(mode);
    if (found == by_mode_.end()) return nullptr;
    ModeQueue& of_mode = found->second;
    if (code.empty()) return &of_mode;
    ModeQueue& queue = by_code_.try_emplace(code, of_mode.context, of_mode.mode, code).first->second;
    queue.gauges = of_mode.gauges;
    if (!queue.matcher) queue.matcher = make_private_matcher(queue.mode, queue);
    return &queue;
}

void ModeQueues::on_server_ready(Address server) {
    awaited_servers_.erase(server);
    for (auto& [code, queue] : by_code_) {
        if (queue.awaited_server == server) queue.awaited_server.reset();
    }
}

void ModeQueues::end_warm_up_if_due() {
    if (runtime_.now() > started_at_ + longest_warm_up) awaited_servers_.clear();
}

void ModeQueues::tick() {
    for (auto* queues : {&by_mode_, &by_code_}) {
        for (auto& [name, queue] : *queues) queue.matcher->on_tick(match_time(runtime_.now()));
    }
}

void ModeQueues::sweep() {
    for (auto& [code, queue] : by_code_) {
        if (queue.awaited_server && runtime_.is_gone(*queue.awaited_server)) queue.awaited_server.reset();
    }
    std::erase_if(by_code_,
                  [](const auto& entry) { return entry.second.users == 0 && !entry.second.awaited_server; });
}

void ModeQueues::show_waiting(std::map<ModeGauges*, std::size_t> players) {
    for (const auto& [name, queue] : by_mode_) {
        if (queue.gauges != nullptr) queue.gauges->waiting.set(players[queue.gauges]);
    }
}

}  // namespace ringside
