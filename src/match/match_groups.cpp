// Gathers players' tickets into the groups that matchers see.

#include "match/match.h"

namespace ringside {

void Match::on(Address from, const control::TicketOpenedT& opened) {
    const PlayerId player = opened.claim.player();
    if (const Member* known = find_member(player)) {
        const control::TicketOpenedT& old = known->ticket;
        if (old.claim == opened.claim && old.party == opened.party &&
            old.party_version == opened.party_version)
            return;
        // From a host that has yet to learn that the player has left it.
        if (old.claim.escrow() == opened.claim.escrow() && old.claim.attempt() > opened.claim.attempt())
            return;
        remove_member(player);
    }
    if (const auto complete = enrol({opened, runtime_.now() - Millis{opened.waited_ms}, from}))
        submit(*complete);
}

void Match::on(Address /*from*/, const control::TicketClosedT& closed) {
    const Member* known = find_member(closed.claim.player());
    if (known != nullptr && known->ticket.claim == closed.claim) remove_member(closed.claim.player());
}

void Match::on(Address /*from*/, const control::PartyNewsT& news) {
    control_.send(runtime_.logic_of(news.to), news);
}

std::optional<TicketId> Match::enrol(Member member) {
    const control::TicketOpenedT& ticket = member.ticket;
    ModeQueue* queue = find_queue(ticket.mode, ticket.code);
    if (queue == nullptr) return std::nullopt;
    if (ticket.fee != queue->mode.fee) {
        refuse(member, wire::RefundReason::fee_changed);
        return std::nullopt;
    }
    std::optional<TicketId> id = party_group(ticket);
    if (id) {
        const Group& group = groups_[*id];
        const std::uint32_t version = group.members.front().ticket.party_version;
        if (ticket.party_version < version) {
            control_.send(
                member.logic,
                control::PartyNewsT{.to = ticket.claim.player(), .party = ticket.party, .version = version});
            return std::nullopt;
        }
        if (group.queue != queue) {
            refuse(member, wire::RefundReason::party_disagrees);
            return std::nullopt;
        }
    } else {
        id = groups_.insert({.queue = queue});
        ++queue->users;
        if (ticket.party_size > 1) parties_[ticket.party] = *id;
    }
    group_of_[ticket.claim.player()] = *id;
    std::vector<Member>& members = groups_[*id].members;
    members.push_back(std::move(member));
    return members.size() == members.front().ticket.party_size ? id : std::nullopt;
}

/// The group of the ticket's party, unless that is older than the ticket: its members then announce
/// themselves again.
std::optional<TicketId> Match::party_group(const control::TicketOpenedT& ticket) {
    const auto found = parties_.find(ticket.party);
    if (found == parties_.end()) return std::nullopt;
    const TicketId id = found->second;
    const Group& group = groups_[id];
    if (group.members.front().ticket.party_version >= ticket.party_version) return id;
    if (group.state == Group::State::matching) group.queue->matcher->cancel(id);
    for (const Member& stale : dissolve(id)) {
        control_.send(stale.logic, control::PartyNewsT{.to = stale.ticket.claim.player(),
                                                       .party = ticket.party,
                                                       .version = ticket.party_version});
    }
    return std::nullopt;
}

const Match::Member* Match::find_member(PlayerId player) {
    const auto known = group_of_.find(player);
    if (known == group_of_.end()) return nullptr;
    return &*std::ranges::find(groups_[known->second].members, player,
                               [](const Member& member) { return member.ticket.claim.player(); });
}

void Match::remove_member(PlayerId player) {
    const TicketId id = group_of_.at(player);
    group_of_.erase(player);
    const Group& group = groups_[id];
    // The reservation's answer will assign it, and logic will then revoke the seat.
    if (group.state == Group::State::reserving) return;
    if (group.state == Group::State::matching) group.queue->matcher->cancel(id);
    for (Member& other : dissolve(id)) enrol(std::move(other));
}

void Match::remove_members(const std::function<bool(Address logic)>& is_chosen) {
    std::vector<PlayerId> players;
    for (const auto& [player, ticket] : group_of_) {
        if (is_chosen(find_member(player)->logic)) players.push_back(player);
    }
    for (const PlayerId player : players) remove_member(player);
}

std::vector<Match::Member> Match::dissolve(TicketId id) {
    Group& group = groups_[id];
    if (const auto party = parties_.find(group.members.front().ticket.party);
        party != parties_.end() && party->second == id) {
        parties_.erase(party);
    }
    std::vector<Member> waiting = std::move(group.members);
    std::erase_if(waiting, [&](const Member& member) {
        const auto known = group_of_.find(member.ticket.claim.player());
        if (known == group_of_.end() || known->second != id) return true;
        group_of_.erase(known);
        return false;
    });
    --group.queue->users;
    groups_.erase(id);
    return waiting;
}

void Match::refuse(const Member& member, wire::RefundReason reason) {
    control_.send(member.logic, control::TicketRefusedT{.claim = member.ticket.claim, .reason = reason});
}

}  // namespace ringside
