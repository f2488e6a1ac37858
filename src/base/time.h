#pragma once

#include <chrono>

namespace ringside {

using namespace std::chrono_literals;

/// Monotonic, and the same in every process of a host. All deadlines use it.
using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;
using Millis = std::chrono::milliseconds;

/// For records and tokens that outlive a boot. It may jump, so no timer uses it.
using WallTime = std::chrono::sys_time<Millis>;

inline constexpr TimePoint never = TimePoint::max();

inline WallTime wall_now() { return std::chrono::floor<Millis>(std::chrono::system_clock::now()); }

}  // namespace ringside
