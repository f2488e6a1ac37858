#pragma once

#include <schema/client_generated.h>

#include <string_view>

namespace ringside {

/// The error as a client gets it. `detail` replaces the code's usual text.
wire::ErrorT client_error(wire::ErrorCode code, std::string_view detail = {});
/// The same, as the final frame of a connection.
wire::ErrorT fatal_error(wire::ErrorCode code, std::string_view detail = {});

}  // namespace ringside
