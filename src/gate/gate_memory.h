#pragma once

#include "gate/connection_table.h"
#include "gate/kept_key.h"

namespace ringside {

/// What outlives a gate's process.
struct GateMemory {
    SlotCounters counters;
    KeptKey signing_key;
};

}  // namespace ringside
