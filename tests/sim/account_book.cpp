#include "sim/account_book.h"

#include <algorithm>
#include <array>
#include <utility>

namespace ringside::sim {
namespace {

/// These need a crash, a stop or a lost reply.
constexpr std::array reasons_without_cause{"room_lost", "shutting_down", "host_restarted", "not_stored",
                                           "mode_removed"};

}  // namespace

void AccountBook::expect(bool holds, std::string_view otherwise) {
    if (!holds)
        world_.fail(
            fmt::format("{}, after {} tickets and at {} coins: {}", name_, ended_, coins_, otherwise));
}

void AccountBook::on_login_lost() {
    for (const auto& [request, fee] : std::exchange(offers_, {})) lost_offers_.push_back(fee);
    offers_taken_ = 0;
    may_hear_again_ = true;
}

void AccountBook::on(const event::LoggedIn& status) {
    if (status.open_ticket == 0) return;
    expect(status.open_ticket == ended_ + 1, "the open ticket is not the next one");
    expect(!is_square(), "a ticket is open that was never asked for");
    ticket_.is_open = true;
}

void AccountBook::on(const event::Profile& profile) {
    // A login tells of any ticket or outcome before it answers a request.
    if (!has_ticket()) lost_offers_.clear();
    if (is_square()) expect(profile.coins == coins_, "the profile shows another balance");
}

void AccountBook::on(const event::Queued& queued) {
    expect(queued.ticket == ended_ + 1 && !ticket_.fee, "Queued names a ticket that is not new");
    const Coins fee = coins_ - queued.coins;
    const auto offer = std::ranges::find_if(offers_, [&](const auto& entry) { return entry.second == fee; });
    if (offer == offers_.end()) return expect(false, "the charge is not the mode's fee");
    expect(queued.coins >= 0, "the wallet is below zero");
    ticket_.is_open = true;
    ticket_.fee = fee;
    ++offers_taken_;
    forget_answered_offers();
}

void AccountBook::on(const event::Error& error) {
    offers_.erase(error.request);
    forget_answered_offers();
}

void AccountBook::forget_answered_offers() {
    if (offers_.size() != offers_taken_) return;
    offers_.clear();
    offers_taken_ = 0;
}

void AccountBook::on(const event::Entered& entered) {
    expect(has_ticket(), "entered a room with no ticket");
    const RoomId before = std::exchange(ticket_.entered, entered.room);
    expect(before == RoomId::none || before == entered.room, "one ticket entered two rooms");
}

void AccountBook::on(const event::Settled& settled) {
    if (!is_next_outcome(settled.ticket, settled.coins)) return;
    const Coins fee = coins_ + settled.reward - settled.coins;
    expect(ticket_.fee ? fee == *ticket_.fee : std::ranges::count(lost_offers_, fee) != 0,
           "the balance is not the old one, less the fee, plus the reward");
    expect(ticket_.entered == RoomId::none || ticket_.entered == settled.room, "settled by another room");
    expect(ticket_.points_seen <= settled.reward && settled.reward <= ticket_.points_sent,
           "the reward is not the score");
    ++matches_;
    end_ticket(settled.coins);
}

void AccountBook::on(const event::Refunded& refunded) {
    if (!is_next_outcome(refunded.ticket, refunded.coins)) return;
    expect(refunded.coins == coins_, "the refund is not the fee");
    expect(ticket_.entered == RoomId::none || refunded.reason == "room_aborted",
           "had both a seat and a refund");
    expect(std::ranges::count(reasons_without_cause, refunded.reason) == 0,
           fmt::format("refunded with {}, though nothing failed", refunded.reason));
    end_ticket(refunded.coins);
}

bool AccountBook::is_next_outcome(std::uint32_t ticket, Coins coins) {
    if (std::exchange(may_hear_again_, false) && ticket == ended_) {
        expect(coins == coins_, "an outcome was repeated with another balance");
        return false;
    }
    expect(ticket == ended_ + 1, fmt::format("heard the outcome of ticket {}", ticket));
    expect(!is_square(), "a ticket ended that was never asked for");
    return ticket == ended_ + 1;
}

void AccountBook::end_ticket(Coins coins) {
    coins_ = coins;
    ++ended_;
    ticket_ = {};
    lost_offers_.clear();
}

}  // namespace ringside::sim
