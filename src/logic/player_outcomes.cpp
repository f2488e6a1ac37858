// Telling a player how tickets ended. Each outcome is kept until the client confirms it, and is told before
// anything about the next ticket.

#include "logic/player_agent.h"
#include "wire/client_error.h"

namespace ringside {
namespace {

/// The balance that the ticket's Queued showed. What the outcome paid may have been spent since.
Coins balance_after_charge(Coins coins, const Outcome& outcome) {
    return std::max<Coins>(coins - outcome.paid, 0);
}

}  // namespace

void PlayerAgent::repeat_queued(std::uint32_t request) {
    tell(wire::QueuedT{.ticket = record_.ticket,
                       .coins = balance_after_charge(record_.coins, record_.outcome.value_or(Outcome{})),
                       .code = escrow() != nullptr ? escrow()->code : std::string{}},
         request);
    tell_outcome();
}

void PlayerAgent::tell_ending(const EndedTicket& ticket, std::uint32_t request) {
    const Outcome& outcome = ticket.outcome;
    if (outcome.refund) {
        tell(wire::RefundedT{.ticket = ticket.number, .reason = *outcome.refund, .coins = ticket.coins},
             request);
    } else {
        tell(wire::SettledT{.ticket = ticket.number,
                            .room = raw(outcome.room),
                            .reward = outcome.reward,
                            .coins = ticket.coins,
                            .rating = ticket.rating});
        if (ticket.number == record_.failed_ticket) tell(client_error(wire::ErrorCode::changes_kept));
    }
}

std::optional<EndedTicket> PlayerAgent::latest_ending() const {
    if (!record_.outcome) return std::nullopt;
    return EndedTicket{record_.ticket, record_.queued_by, *record_.outcome, record_.coins, record_.rating};
}

void PlayerAgent::tell_outcome(std::uint32_t request) {
    if (const std::optional<EndedTicket> latest = latest_ending()) tell_ending(*latest, request);
}

void PlayerAgent::tell_unseen_outcomes() {
    std::vector<EndedTicket> tickets = record_.unseen;
    if (const std::optional<EndedTicket> latest = latest_ending(); latest && !record_.outcome_seen)
        tickets.push_back(*latest);
    std::erase_if(tickets, [this](const EndedTicket& ticket) { return ticket.number <= seen_through_; });
    for (const EndedTicket& ticket : tickets) {
        // The answer to its Queue may have been lost too.
        if (is_current({ticket.queued_by})) {
            tell(wire::QueuedT{.ticket = ticket.number,
                               .coins = balance_after_charge(ticket.coins, ticket.outcome)},
                 ticket.queued_by.id);
        }
        tell_ending(ticket);
    }
    if (!tickets.empty() && tickets.back().coins != record_.coins) tell_profile(0);
}

void PlayerAgent::note_outcome_seen(std::uint32_t ticket) {
    const bool has_ended = ticket < record_.ticket || (ticket == record_.ticket && record_.outcome);
    if (!loaded_ || !has_ended || ticket <= seen_through_) return;
    seen_through_ = ticket;
    // If this is lost, the next login hears the outcome once more.
    store().mark_outcome_seen(id_, ticket, [](const std::optional<Step>&) {});
}

}  // namespace ringside
