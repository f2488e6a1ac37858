#pragma once

#include <string>

#include "wire/record.h"

namespace ringside::sim {

/// One line for the trace. A control message is shown with all its fields.
std::string describe(Record record);

/// With a dot for each byte that is not plain text.
std::string printable(std::string_view bytes);

}  // namespace ringside::sim
