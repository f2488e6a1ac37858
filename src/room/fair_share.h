#pragma once

#include <algorithm>

#include "service/service.h"

namespace ringside {

/// Measures what each room takes of its process and of the gates, and says when a room must let others go
/// first.
///
/// The processor is shared in slices, so a heavy room still gets all the time that no other room wants.
/// Output is counted as it loads the gates: the bytes of a message times its recipients. Each room has a rate
/// of its own, and the rooms that need more share one larger rate.
class FairShare {
public:
    static constexpr Duration slice_time = 2ms;
    static constexpr std::uint64_t slice_bytes = std::uint64_t{1} << 20;
    static constexpr std::uint64_t own_bytes_per_second = std::uint64_t{1} << 20;
    /// About what a link of one gigabit carries.
    static constexpr std::uint64_t shared_bytes_per_second_per_gate = std::uint64_t{128} << 20;

    /// What one room has used.
    struct Account {
        /// The turn in which the room's slice began.
        TimePoint turn;
        Duration time{};
        std::uint64_t bytes = 0;
        /// When the room's own rate will have covered all its output so far.
        TimePoint repaid_at;
    };

    FairShare(const Runtime& runtime, unsigned gates)
        : runtime_(runtime), shared_rate_(shared_bytes_per_second_per_gate * std::max(gates, 1U)) {}

    void begin_slice(Account& account) const {
        account = {.turn = runtime_.now(), .repaid_at = account.repaid_at};
    }

    /// Charges `bytes` of output, and the time since the previous charge of this turn. Returns that time.
    /// Measuring from charge to charge reads the clock once for each event instead of twice.
    Duration charge(Account& account, std::uint64_t bytes) {
        const TimePoint now = runtime_.now();
        const TimePoint began = std::max(charged_until_, now);
        charged_until_ = runtime_.stopwatch();
        if (account.turn != now) begin_slice(account);
        account.time += charged_until_ - began;
        account.bytes += bytes;
        if (account.repaid_at - own_burst <= now) {
            account.repaid_at = std::max(account.repaid_at, now) + time_for(bytes, own_bytes_per_second);
        } else {
            shared_repaid_at_ = std::max(shared_repaid_at_, now) + time_for(bytes, shared_rate_);
        }
        return charged_until_ - began;
    }

    [[nodiscard]] bool has_slice_left(const Account& account) const {
        return account.turn != runtime_.now() || (account.time < slice_time && account.bytes < slice_bytes);
    }
    /// When the room may next make output.
    [[nodiscard]] TimePoint may_send_at(const Account& account) const {
        return std::min(account.repaid_at - own_burst, shared_repaid_at_ - shared_burst);
    }
    [[nodiscard]] bool may_send(const Account& account) const {
        return may_send_at(account) <= runtime_.now();
    }

private:
    static constexpr Duration own_burst = 1s;
    /// Other rooms' messages wait at a gate behind a burst, so it is short.
    static constexpr Duration shared_burst = 50ms;

    static Duration time_for(std::uint64_t bytes, std::uint64_t per_second) {
        const std::chrono::duration<double> time{static_cast<double>(bytes) /
                                                 static_cast<double>(per_second)};
        return std::chrono::duration_cast<Duration>(time);
    }

    const Runtime& runtime_;
    std::uint64_t shared_rate_;
    TimePoint shared_repaid_at_;
    TimePoint charged_until_;
};

}  // namespace ringside
