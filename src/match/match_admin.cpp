// What the operator sees of matching, and asks of it.

#include "match/match.h"

namespace ringside {

void Match::show_modes(ModeGaugeTable& shown) {
    auto queue = queues_.begin();
    for (ModeGauges& gauges : shown) {
        const std::string name = queue != queues_.end() ? queue->first : std::string{};
        if (name != gauges.name.data()) {
            std::construct_at(&gauges);
            name.copy(gauges.name.data(), gauges.name.size() - 1);
        }
        if (queue != queues_.end()) (queue++)->second.gauges = &gauges;
    }
}

void Match::count_waiting() {
    std::map<ModeGauges*, std::size_t> players;
    for (const auto& [name, queue] : queues_) players[queue.gauges] = 0;
    groups_.for_each(
        [&](TicketId, const Group& group) { players[group.queue->gauges] += group.members.size(); });
    players.erase(nullptr);
    for (const auto& [gauges, count] : players) gauges->waiting.set(count);
}

void Match::announce(const std::string& text) {
    control_.send(Address::logic(0), control::TellEveryoneT{.text = text});
}

void Match::player_changed(PlayerId player, wire::KickReason reason) {
    control_.send(runtime_.logic_of(player), control::PlayerChangedT{.player = player, .reason = reason});
}

}  // namespace ringside
