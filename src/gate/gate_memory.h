#pragma once

#include "gate/auth/signing_key.h"
#include "gate/connection_table.h"

namespace ringside {

/// What outlives a gate's process.
struct GateMemory {
    SlotCounters counters;
    KeptKey signing_key;
};

}  // namespace ringside
