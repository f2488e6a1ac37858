#include "relay.h"

#include <array>
#include <bit>

namespace ringside::games {

void Relay::on_input(Room& room, Seat seat, Message input) {
    const auto sender = std::bit_cast<std::array<std::uint8_t, sizeof(PlayerId)>>(room.player(seat).id);
    scratch_.assign(sender.begin(), sender.end());
    scratch_.insert(scratch_.end(), input.payload.begin(), input.payload.end());
    room.send_all({input.type, scratch_});
}

}  // namespace ringside::games
