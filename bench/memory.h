#pragma once

#include "bench/server.h"

namespace ringside::bench {

/// The PSS of a server's processes other than Redis, plus all that is allocated in its shared segments,
/// mapped or not. The kernel's sockets are left out.
double memory_kib(const Server& server);

}  // namespace ringside::bench
