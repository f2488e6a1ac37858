#pragma once

#include <optional>

#include "base/bytes.h"

/// What happens to a room, as its journal and its replay file hold it. Their numbers are in those files.
namespace ringside {

class LiveRoom;

enum class EventKind : std::uint8_t {
    /// A SavedRoom. It opens every run of events.
    checkpoint,
    /// A control::Envelope.
    control,
    /// An InputStub and the payload.
    input,
    /// With one byte, it makes up for a stall.
    tick,
    /// The gate's index, in one byte.
    gate_lost,
    /// A Seat.
    resync,
    /// A wire::RefundReason.
    abort,
};

struct InputStub {
    std::uint32_t number;
    std::uint16_t seat;
    std::uint16_t type;
};

struct EventHeader {
    /// The size, shifted above the kind's 8 bits.
    std::uint32_t size_and_kind;
    /// The room's `output_hash` before the event.
    std::uint32_t hash;
};

inline constexpr std::size_t max_checkpoint_bytes = std::size_t{8} << 20;

constexpr std::size_t event_footprint(std::size_t size) { return sizeof(EventHeader) + round_up_to_8(size); }

struct RoomEvent {
    EventKind kind = EventKind::tick;
    std::uint32_t hash = 0;
    Bytes bytes;
};

/// Takes the event at the front of `rest`. Empty at the end, or where the bytes make no sense.
std::optional<RoomEvent> take_event(Bytes& rest);

/// Applies it. False for one that no room process would have recorded.
bool play_event(LiveRoom& room, const RoomEvent& event);

}  // namespace ringside
