#pragma once

#include "logic/player_context.h"

namespace ringside::logic {

/// Tells a player how tickets ended. Redis keeps each outcome until the client confirms it, and an outcome is
/// told before anything about the next ticket.
class Outcomes {
public:
    explicit Outcomes(PlayerContext& player) : player_(player) {}

    /// Answers the Queue that opened the latest ticket, and adds the outcome if that ticket has ended.
    void tell_queued();
    /// Does nothing while the latest ticket is open.
    void tell_latest(std::uint32_t request = 0);
    void tell_unseen();
    void on_seen(std::uint32_t ticket);
    /// Ticket numbers start again after a restore.
    void on_data_lost() { seen_through_ = 0; }

private:
    [[nodiscard]] std::optional<EndedTicket> latest() const;
    void tell(const EndedTicket& ticket, std::uint32_t request = 0);

    PlayerContext& player_;
    /// The client has confirmed the outcomes up to this ticket, though Redis may not know that yet.
    std::uint32_t seen_through_ = 0;
};

}  // namespace ringside::logic
