#pragma once

#include <ringside/game.h>

namespace ringside::games {

/// Passes each input to the whole room, sender included, behind the sender's 8-byte player id.
class Relay final : public Game {
public:
    void on_input(Room& room, Seat seat, Message input) override;

    // It keeps nothing between inputs.
    void save(std::vector<std::uint8_t>& /*out*/) const override {}
    void load(Bytes /*saved*/) override {}

private:
    std::vector<std::uint8_t> scratch_;
};

}  // namespace ringside::games
