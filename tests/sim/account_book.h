#pragma once

#include <ringside/client_messages.h>

#include <map>

#include "base/config.h"
#include "sim/world.h"

namespace ringside::sim {

/// One player's own count of tickets and coins, from what it asked for and was told. It outlives the app.
class AccountBook {
public:
    AccountBook(World& world, std::string name, const Config::Economy& economy)
        : world_(world), name_(std::move(name)), coins_(economy.starting_coins) {}

    void on_offer(RequestId request, Coins fee) { offers_[request] = fee; }
    void on_points_sent(Coins points) { ticket_.points_sent += points; }
    /// The answers to unanswered requests will never come, and the last outcome may come again.
    void on_login_lost();

    void on(const event::LoggedIn& status);
    void on(const event::Profile& profile);
    void on(const event::Queued& queued);
    void on(const event::Entered& entered);
    void on(const event::RoomMessage& score) { ticket_.points_seen = score.type; }
    void on(const event::Settled& settled);
    void on(const event::Refunded& refunded);
    void on(const event::Error& error);

    /// Without the fee of an open ticket.
    [[nodiscard]] Coins coins() const { return coins_; }
    [[nodiscard]] std::uint32_t tickets_ended() const { return ended_; }
    [[nodiscard]] std::uint32_t matches() const { return matches_; }
    [[nodiscard]] bool has_ticket() const { return ticket_.is_open; }
    /// No ticket is open, and none may be.
    [[nodiscard]] bool is_square() const { return !has_ticket() && offers_.empty() && lost_offers_.empty(); }

private:
    /// The one after the last that ended.
    struct Ticket {
        bool is_open = false;
        /// Empty if the app was closed before Queued came.
        std::optional<Coins> fee;
        RoomId entered = RoomId::none;
        Coins points_sent = 0;
        Coins points_seen = 0;
    };

    /// False for an outcome that is repeated, or out of turn.
    bool is_next_outcome(std::uint32_t ticket, Coins coins);
    void forget_answered_offers();
    void end_ticket(Coins coins);
    void expect(bool holds, std::string_view otherwise);

    World& world_;
    std::string name_;
    Coins coins_;
    std::uint32_t ended_ = 0;
    std::uint32_t matches_ = 0;
    Ticket ticket_;
    bool may_hear_again_ = false;
    /// The fees of the Queues that have no answer yet, and of those whose login was lost.
    std::map<RequestId, Coins> offers_;
    std::vector<Coins> lost_offers_;
    /// Queued does not say which of `offers_` it answers.
    std::size_t offers_taken_ = 0;
};

}  // namespace ringside::sim
