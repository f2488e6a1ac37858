#pragma once

#include "match/admin_commands.h"

namespace ringside {

/// Serves the operator's socket, and the metrics and the backend's API where they are configured, on threads
/// of their own. They stop when the result is destroyed.
std::shared_ptr<void> start_admin_servers(const Launch& launch, AdminCommands& desk);

/// Empty when the API is off. Throws a Failure unless it is safe to turn on.
std::string read_api_key(const Config::Api& api);

/// Throws a Failure if something else listens where the metrics or the API would.
void check_http_ports(const Config& config);

}  // namespace ringside
