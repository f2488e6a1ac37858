#pragma once

#include <ringside/ids.h>

#include <vector>

#include "base/bytes.h"
#include "base/time.h"

namespace ringside::play {

/// Inputs that were sent this shortly before the server ended a seat may never be delivered.
inline constexpr Duration delivery_allowance = 5s;

/// What relay bots sent and heard. A room's members may be in different processes, so what each should have
/// received is worked out only at the end, from the logs of all processes.
struct DeliveryLog {
    /// The inputs of one seat, numbered from 0 and due one period apart.
    struct Sender {
        RoomId room = RoomId::none;
        /// Unique in the run.
        std::uint32_t seat = 0;
        /// How many inputs the room must have received before the bots left.
        std::uint32_t certain = 0;
        TimePoint first_due;
        /// Some inputs were refused, and nobody knows which. That is counted as errors instead.
        bool refused = false;
    };

    enum class End : std::uint8_t {
        /// The connection was lost, and so were the messages on the way.
        dropped,
        /// The server ended the seat, so inputs that were on the way had no effect.
        ended,
        /// All bots had stopped sending and waited, so all inputs should have arrived.
        left,
    };

    /// One seat's time in a room on one connection.
    struct Stay {
        RoomId room = RoomId::none;
        TimePoint from;
        TimePoint until;
        End end = End::dropped;
        /// How many entries of `heard` are this stay's. They follow those of the stay before.
        std::uint32_t senders = 0;
    };

    /// `count` different messages of one sender, from number `first` to before `next`.
    struct Heard {
        std::uint32_t seat = 0;
        std::uint32_t first = 0;
        std::uint32_t next = 0;
        std::uint32_t count = 0;
    };

    std::vector<Sender> senders;
    std::vector<Stay> stays;
    /// Within a stay, sorted by seat.
    std::vector<Heard> heard;

    void save(Buffer& out) const;
    /// Adds what another process of the same program saved.
    void merge(Bytes saved);

    /// Counts the messages that should have arrived and did not.
    [[nodiscard]] std::uint64_t count_lost(Duration period) const;
};

}  // namespace ringside::play
