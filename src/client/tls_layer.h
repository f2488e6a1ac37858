#pragma once

#include <functional>

#include "client/layer.h"

namespace ringside::client {

/// Makes the TLS layers of connections to `host`, a name or an IP address. Each verifies the server against
/// `ca_file`, or the system's authorities if that is empty, and resumes the latest session of any of them.
/// Throws a Failure when the file is unusable, or this build has no TLS.
std::function<std::unique_ptr<Layer>()> tls_layers(const std::string& host, const std::string& ca_file);

}  // namespace ringside::client
