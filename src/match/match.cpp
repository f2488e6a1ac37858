#include "match/match.h"

#include "match/matchers/kinds.h"

namespace ringside {

Match::Match(Runtime& runtime, const Config& config, const Catalog& catalog) : runtime_(runtime) {
    for (const auto& [name, mode] : config.modes) {
        Queue& queue = queues_.emplace_back(*this, mode, queues_.size());
        queue.matcher = catalog.kinds.at(mode.kind).create(mode, queue);
    }
}

void Match::on_peer_started(Address peer) {
    if (peer.role == Role::room) return forget_server(peer.index);
    std::vector<PlayerId> players;
    for (const auto& [player, ticket] : group_of_) {
        if (runtime_.logic_of(player) == peer) players.push_back(player);
    }
    for (const PlayerId player : players) remove_member(player);
}

void Match::on_record(Address from, Record record) {
    using namespace control;
    dispatch_control<TicketOpened, TicketClosed, ServerReady, RoomStatus>(
        record.bytes, [&](const auto& message) { on(from, message); });
}

void Match::on_turn() {
    const TimePoint now = runtime_.now();
    expire_reservations();
    if (server_check_.is_due(now)) check_servers();
    if (groups_.size() != 0 && tick_.is_due(now)) {
        submit_parked();
        for (Queue& queue : queues_) queue.matcher->on_tick(match_time(now));
    }
}

TimePoint Match::next_deadline() const {
    return std::min(server_check_.next(), groups_.size() != 0 ? tick_.next() : never);
}

std::optional<std::size_t> Match::find_mode(std::string_view name) const {
    const auto found =
        std::ranges::find_if(queues_, [&](const Queue& queue) { return queue.mode.name == name; });
    if (found == queues_.end()) return std::nullopt;
    return found->index;
}

void Match::on(Address /*from*/, const control::TicketOpenedT& opened) {
    const std::optional<std::size_t> mode = find_mode(opened.mode);
    if (!mode) return;
    const PlayerId player = opened.claim.player();
    if (const auto known = group_of_.find(player); known != group_of_.end()) {
        const std::vector<Member>& members = groups_[known->second].members;
        if (std::ranges::find(members, opened.claim, &Member::claim) != members.end()) return;
        remove_member(player);
    }
    const TicketId id = groups_.insert({.mode = *mode,
                                        .since = runtime_.now() - Millis{opened.waited_ms},
                                        .members = {{opened.claim, opened.rating}}});
    group_of_[player] = id;
    submit(id);
}

void Match::on(Address /*from*/, const control::TicketClosedT& closed) {
    const auto known = group_of_.find(closed.claim.player());
    if (known == group_of_.end()) return;
    const std::vector<Member>& members = groups_[known->second].members;
    if (std::ranges::find(members, closed.claim, &Member::claim) != members.end())
        remove_member(known->first);
}

void Match::remove_member(PlayerId player) {
    const TicketId id = group_of_.at(player);
    Group& group = groups_[id];
    // The reservation's answer will assign it, and logic will then revoke the seat.
    if (group.state == Group::State::reserving) {
        group_of_.erase(player);
        return;
    }
    if (group.state == Group::State::matching) queues_[group.mode].matcher->cancel(id);
    group_of_.erase(player);
    groups_.erase(id);
}

void Match::submit(TicketId id) {
    Group& group = groups_[id];
    group.state = Group::State::matching;
    std::int64_t ratings = 0;
    for (const Member& member : group.members) ratings += member.rating;
    const Ticket ticket{.id = id,
                        .size = static_cast<std::uint16_t>(group.members.size()),
                        .rating = static_cast<std::int32_t>(ratings / std::ssize(group.members)),
                        .since = match_time(group.since)};
    queues_[group.mode].matcher->match(ticket, match_time(runtime_.now()));
}

void Match::park(TicketId id) {
    groups_[id].state = Group::State::parked;
    parked_.push_back(id);
}

void Match::submit_parked() {
    for (const TicketId id : std::exchange(parked_, {})) {
        const Group* group = groups_.find(id);
        if (group != nullptr && group->state == Group::State::parked) submit(id);
    }
}

}  // namespace ringside
