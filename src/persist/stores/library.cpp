#include "persist/stores/library.h"

#include <fmt/format.h>

#include "persist/library_source.h"

namespace ringside::library {

std::string name() { return fmt::format("ringside_{}", generated::version); }

std::string_view source() { return generated::source; }

std::string function(std::string_view step) {
    return fmt::format("ringside_{}_{}", step, generated::version);
}

}  // namespace ringside::library
