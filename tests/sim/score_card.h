#pragma once

#include <ringside/client_messages.h>

#include "sim/sim_game.h"

namespace ringside::sim {

/// One player's own record of one match: the inputs that it sent, and the messages that it heard.
/// A check returns what is wrong, or nothing.
class ScoreCard {
public:
    [[nodiscard]] bool is_full() const { return sent_.size() == 64; }
    [[nodiscard]] Points next_input(std::uint32_t worth) const {
        return {static_cast<std::uint32_t>(sent_.size()), worth};
    }
    void on_sent(Points points) { sent_.push_back(points.worth); }
    /// Nobody will send the inputs so far again.
    void on_app_closed() { abandoned_ = sent_.size(); }
    /// After an entry or a Gap.
    void await_snapshot() { awaits_snapshot_ = true; }

    [[nodiscard]] std::string_view check_message(std::uint16_t type, const Bulletin& bulletin);
    [[nodiscard]] std::string_view check_score(const Score& score) const;

private:
    std::vector<std::uint32_t> sent_;
    /// So many of the first inputs may never have arrived.
    std::size_t abandoned_ = 0;
    Bulletin last_;
    bool awaits_snapshot_ = true;
};

}  // namespace ringside::sim
