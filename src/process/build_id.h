#pragma once

#include <cstdint>

namespace ringside {

/// Tells this program from every other build, and is the same for its copies.
std::uint64_t read_build_id();

}  // namespace ringside
