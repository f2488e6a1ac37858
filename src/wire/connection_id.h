#pragma once

#include <ringside/ids.h>

/// A connection id is 3 bits of gate, 14 of slot and 15 of counter. Slot 0 is never used.
namespace ringside {

inline constexpr unsigned slot_bits = 14;
inline constexpr unsigned counter_bits = 15;
inline constexpr unsigned slots_per_gate = 1U << slot_bits;
inline constexpr unsigned counter_mask = (1U << counter_bits) - 1;

constexpr ConnectionId make_connection_id(unsigned gate, unsigned slot, unsigned counter) {
    return ConnectionId{gate << (slot_bits + counter_bits) | slot << counter_bits | (counter & counter_mask)};
}

constexpr unsigned gate_of(ConnectionId id) { return raw(id) >> (slot_bits + counter_bits); }
constexpr unsigned slot_of(ConnectionId id) { return raw(id) >> counter_bits & (slots_per_gate - 1); }

}  // namespace ringside
