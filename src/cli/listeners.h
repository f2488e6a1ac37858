#pragma once

#include <vector>

#include "base/config.h"
#include "base/descriptor.h"

namespace ringside {

/// Opens `count` listening sockets that share the port, and so its connections. Throws a Failure if
/// anything else listens there. A port of 0 in `listen` is replaced by the one that was picked.
std::vector<Descriptor> claim_port(Config::Listen& listen, unsigned count);

/// Opens one more socket on a port that this host has claimed.
Descriptor share_port(const Config::Listen& listen);

/// The socket that `up` or systemd handed to this process, if any.
Descriptor inherited_listener();

/// Between fork and exec: hands `listener` to the new program, as systemd would.
void hand_down_listener(int listener);

}  // namespace ringside
