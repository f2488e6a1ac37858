#include "cli/play/strategy.h"

namespace ringside::play {
namespace {

class BlindStrategy final : public Strategy {
public:
    Message next_input(TimePoint /*due*/) override { return {.payload = zeros}; }

private:
    static constexpr std::array<std::uint8_t, 16> zeros{};
};

}  // namespace

std::unique_ptr<Strategy> make_strategy(const event::Entered& seat, PlayerId player, Scoreboard& scoreboard) {
    if (seat.game == "relay") return make_relay_strategy(seat.room, player, scoreboard);
    return std::make_unique<BlindStrategy>();
}

}  // namespace ringside::play
