#include "sim/account_book.h"

#include <algorithm>
#include <utility>

namespace ringside::sim {

void AccountBook::expect(bool holds, std::string_view otherwise) {
    if (!holds)
        world_.fail(
            fmt::format("{}, after {} tickets and at {} coins: {}", name_, ended_, coins(), otherwise));
}

bool AccountBook::is_balance(Coins told, Coins coins) const {
    const Coins traded = told - coins;
    return traded == purse_.traded || (call_ && traded == purse_.traded + call_->amount) ||
           std::ranges::count(earlier_traded_, traded) != 0;
}

bool AccountBook::has_cause(std::string_view refund) const {
    using enum Fault;
    const FaultSet& faults = world_.faults();
    if (refund == "host_restarted") return faults.has_any({host_death, lapsed_lease});
    if (refund == "shutting_down") return faults.has(drain);
    if (refund == "not_stored") return faults.has_any({lost_reply, redis_outage, partition});
    // A logic that did not bind the ticket itself cannot tell a lapsed booking from a lost match.
    if (refund == "room_lost") return faults.has(logic_crash) || (is_in_world_ && has_cause("not_stored"));
    return refund != "mode_removed";
}

/// A charge that Redis did not answer in time is undone. It has had a number, which only its own login hears.
bool AccountBook::may_be_last_ticket(std::uint32_t ticket) const {
    return ticket >= ended_ && ticket - ended_ <= (has_cause("not_stored") ? unanswered_ : 0U);
}

void AccountBook::skip_void_tickets(std::uint32_t next) {
    if (has_ticket() || !may_be_last_ticket(next - 1)) return;
    unanswered_ -= next - 1 - ended_;
    ended_ = next - 1;
}

void AccountBook::on_offer(RequestId request, Coins fee) {
    if (!offers_.empty()) ++unanswered_;
    offers_[request] = fee;
}

void AccountBook::on_call(RequestId request, Coins amount) {
    if (amount != 0) call_ = {request, amount};
}

void AccountBook::on(const event::Answer& answer) {
    const auto told = read_object<Purse>(answer.payload);
    if (is_square()) earlier_traded_.clear();
    if (call_ && (call_->request == answer.request || told.trades != purse_.trades)) {
        if (!is_square()) earlier_traded_.push_back(purse_.traded);
        ++purse_.trades;
        purse_.traded += call_->amount;
    }
    call_.reset();
    expect(told.trades == purse_.trades && told.traded == purse_.traded, "a call did not take effect once");
    if (is_square()) expect(answer.coins == coins(), "the answer to a call shows another balance");
}

void AccountBook::on_login_lost() {
    unanswered_ += offers_.size();
    if (call_) call_->request = RequestId::none;
    ticket_.card.on_app_closed();
    for (const auto& [request, fee] : std::exchange(offers_, {})) lost_offers_.push_back(fee);
    offers_taken_ = 0;
    may_hear_again_ = true;
}

void AccountBook::on(const event::LoggedIn& status) {
    player_ = status.player;
    if (status.open_ticket == 0) return;
    skip_void_tickets(status.open_ticket);
    expect(status.open_ticket == ended_ + 1, "the open ticket is not the next one");
    expect(!is_square(), "a ticket is open that was never asked for");
    ticket_.is_open = true;
}

void AccountBook::on(const event::Profile& profile) {
    // A login tells of any ticket or outcome before it answers a request.
    if (!has_ticket()) lost_offers_.clear();
    if (is_square()) expect(is_balance(profile.coins, coins_), "the profile shows another balance");
}

void AccountBook::on(const event::Queued& queued) {
    skip_void_tickets(queued.ticket);
    expect(queued.ticket == ended_ + 1 && ticket_.fees.empty(), "Queued names a ticket that is not new");
    expect(queued.coins >= 0, "the wallet is below zero");
    for (const auto& [request, fee] : offers_) {
        // A late answer leaves out what the ticket has paid back since, and a call may have spent that.
        const bool is_spent = queued.coins == 0 && coins() - fee + (call_ ? call_->amount : 0) < 0;
        if (is_spent || is_balance(queued.coins, coins_ - fee)) ticket_.fees.push_back(fee);
    }
    expect(!ticket_.fees.empty(), "the charge is not the mode's fee");
    ticket_.is_open = true;
    ++offers_taken_;
    forget_answered_offers();
}

void AccountBook::on(const event::Error& error) {
    if (call_ && error.request != RequestId::none && error.request == call_->request) call_.reset();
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
    ticket_.card.await_snapshot();
}

void AccountBook::on(const event::RoomMessage& message) {
    const auto bulletin = read_object<Bulletin>(message.payload);
    // A match's last messages may wait in a backlog while its outcome passes them, or follow another host's
    // refund.
    if (bulletin.room != ticket_.entered)
        return expect(world_.faults().has_any({Fault::full_ring, Fault::lapsed_lease}),
                      "heard from a room that it is not in");
    const std::string_view wrong = ticket_.card.check_message(message.type, bulletin);
    expect(wrong.empty(), wrong);
}

void AccountBook::on(const event::Settled& settled) {
    if (!is_next_outcome(settled.ticket, settled.coins)) return;
    const std::vector<Coins>& fees = ticket_.fees.empty() ? lost_offers_ : ticket_.fees;
    const auto fee = std::ranges::find_if(
        fees, [&](Coins paid) { return is_balance(settled.coins, coins_ - paid + settled.reward); });
    if (fee == fees.end())
        return expect(false, "the balance is not the old one, less the fee, plus the reward");
    expect(ticket_.entered == RoomId::none || ticket_.entered == settled.room, "settled by another room");

    const auto score = referee_.final_scores.find({settled.room, player_});
    if (score == referee_.final_scores.end()) return expect(false, "settled by a game that gave no result");
    const std::string_view wrong = ticket_.card.check_score(score->second);
    expect(wrong.empty(), wrong);
    expect(settled.reward == score->second.points, "the reward is not the score");
    ++matches_;
    purse_.won += settled.reward;
    coins_ += settled.reward - *fee;
    end_ticket();
}

void AccountBook::on(const event::Refunded& refunded) {
    if (!is_next_outcome(refunded.ticket, refunded.coins)) return;
    expect(is_balance(refunded.coins, coins_), "the refund is not the fee");
    expect(ticket_.entered == RoomId::none || refunded.reason == "host_restarted" ||
               refunded.reason == "shutting_down" ||
               (refunded.reason == "room_aborted" && referee_.threw.contains(ticket_.entered)),
           fmt::format("had both a seat and a refund, with {}", refunded.reason));
    expect(has_cause(refunded.reason),
           fmt::format("refunded with {}, which no fault explains", refunded.reason));
    end_ticket();
}

bool AccountBook::is_next_outcome(std::uint32_t ticket, Coins coins) {
    if (std::exchange(may_hear_again_, false) && ticket == ended_) {
        expect(is_balance(coins, coins_), "an outcome was repeated with another balance");
        return false;
    }
    skip_void_tickets(ticket);
    expect(ticket == ended_ + 1, fmt::format("heard the outcome of ticket {}", ticket));
    expect(!is_square(), "a ticket ended that was never asked for");
    return ticket == ended_ + 1;
}

void AccountBook::end_ticket() {
    if (offers_.empty()) unanswered_ = 0;
    ++ended_;
    ticket_ = {};
    lost_offers_.clear();
}

}  // namespace ringside::sim
