#pragma once

#include "room/live/room_context.h"
#include "room/live/room_state.h"

namespace ringside {

/// Gathers a game's messages. Neighbours with the same audience leave as one frame, encoded once.
class RoomOutput {
public:
    RoomOutput(RoomContext& context, const RoomState& state) : context_(context), state_(state) {}

    void add(const SeatSet& audience, std::uint64_t number, Message message);

    /// Must precede any change of who is behind a seat.
    void flush();

    [[nodiscard]] bool empty() const { return runs_.empty(); }

    /// What the messages added since the last call will cost the gates, in bytes.
    std::uint64_t take_cost() { return std::exchange(cost_, 0); }

    /// Seats whose gate had too much waiting. They get nothing more until `end_gap`.
    [[nodiscard]] const SeatSet& gaps() const { return gaps_; }
    void end_gap(Seat seat) { gaps_.erase(seat); }

private:
    struct Run {
        SeatSet audience;
        std::uint64_t first_number = 0;
        std::size_t recipients = 0;
        std::uint32_t messages = 0;
        std::uint32_t bytes = 0;
    };

    void deliver(const Run& run, const wire::MessageHeader* headers, const std::uint8_t* data);

    RoomContext& context_;
    const RoomState& state_;
    std::vector<Run> runs_;
    std::vector<wire::MessageHeader> headers_;
    Buffer data_;
    SeatSet gaps_;
    std::uint64_t cost_ = 0;
};

}  // namespace ringside
