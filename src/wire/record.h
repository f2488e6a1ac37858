#pragma once

#include <initializer_list>

#include "base/bytes.h"

namespace ringside {

enum class RecordKind : std::uint32_t {
    /// Fills the end of a ring when the next record does not fit there.
    padding,
    /// The first record that a process writes to a peer, so the peer learns of a restart in order.
    started,
    /// A control::Envelope.
    control,
    /// An InputHeader and the payload.
    input,
    /// A RequestHeader and the client's frame.
    request,
    /// Frames for clients; see shm/fan_out.h.
    delivery,
};

/// What one process says to another. The bytes start at a multiple of 8.
struct Record {
    RecordKind kind = RecordKind::padding;
    Bytes bytes;
};

/// The pieces of a record, joined as they are written.
using RecordParts = std::initializer_list<Bytes>;

}  // namespace ringside
