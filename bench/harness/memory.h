#pragma once

#include "bench/harness/server.h"

namespace ringside::bench {

/// A field of the process's `smaps_rollup`, such as "Pss:". Throws a Failure if it has ended.
double rollup_kib(const RoleProcess& process, std::string_view field);

/// The PSS of a server's processes other than Redis, plus all that is allocated in its shared segments,
/// mapped or not. The kernel's sockets are left out.
double memory_kib(const Server& server);

}  // namespace ringside::bench
