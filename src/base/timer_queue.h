#pragma once

#include <optional>
#include <queue>
#include <vector>

#include "base/time.h"

namespace ringside {

/// Orders keys by deadline. Nothing is cancelled: the owner ignores an entry that no longer applies.
template <class Key>
class TimerQueue {
public:
    struct Entry {
        TimePoint at;
        Key key;

        auto operator<=>(const Entry&) const = default;
    };

    void push(TimePoint at, Key key) { heap_.push({at, key}); }

    std::optional<Entry> pop_due(TimePoint now) {
        if (next() > now) return std::nullopt;
        const Entry entry = heap_.top();
        heap_.pop();
        return entry;
    }

    [[nodiscard]] TimePoint next() const { return heap_.empty() ? never : heap_.top().at; }

private:
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap_;
};

/// Comes due once per `period`, and at once the first time.
class Every {
public:
    explicit Every(Duration period) : period_(period) {}

    bool is_due(TimePoint now) {
        if (now < next_) return false;
        next_ = now + period_;
        return true;
    }

    [[nodiscard]] TimePoint next() const { return next_; }

private:
    Duration period_;
    TimePoint next_;
};

}  // namespace ringside
