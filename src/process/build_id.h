#pragma once

#include <cstdint>

namespace ringside {

/// Differs between builds, and is the same for copies of one build.
std::uint64_t read_build_id();

}  // namespace ringside
