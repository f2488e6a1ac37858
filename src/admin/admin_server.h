#pragma once

#include "config/config.h"

namespace ringside {

/// Empty when the API is off. Throws a Failure unless it is safe to turn on.
std::string read_api_key(const Config::Api& api);

/// Throws a Failure if something else listens where the metrics or the API would.
void check_http_ports(const Config& config);

}  // namespace ringside
