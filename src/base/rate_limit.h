#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace ringside {

/// A limit in units a second. A spender may use up `burst` of time in advance.
struct Rate {
    constexpr Rate(std::uint64_t per_second, Duration burst_length)
        : cost(Duration{1s} / static_cast<Duration::rep>(per_second)), burst(burst_length) {}

    Duration cost;
    Duration burst;
};

/// One spender's use of a Rate, in eight bytes.
class Allowance {
public:
    /// False, and nothing spent, when `units` would exceed the rate.
    bool take(Rate rate, TimePoint now, std::size_t units = 1) {
        const TimePoint repaid = std::max(repaid_at_, now) + rate.cost * static_cast<Duration::rep>(units);
        if (repaid > now + rate.burst) return false;
        repaid_at_ = repaid;
        return true;
    }

private:
    TimePoint repaid_at_;
};

}  // namespace ringside
