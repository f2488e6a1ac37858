#pragma once

#include <cstdint>
#include <vector>

namespace ringside::paths {

/// The nodes that a search has yet to expand, by lowest cost and then lowest number. A node that costs the
/// same as the one taken last goes first, which carries a search straight on through ties.
///
/// Costs may wrap, as long as those in the list differ by less than 2^31.
class OpenList {
public:
    struct Entry {
        std::uint32_t cost;
        std::uint32_t node;
    };

    void clear() {
        heap_.clear();
        ties_.clear();
        last_cost_ = 0;
    }

    [[nodiscard]] bool empty() const { return ties_.empty() && heap_.empty(); }

    [[gnu::always_inline]] void push(std::uint32_t cost, std::uint32_t node) {
        if (cost == last_cost_) return ties_.push_back(node);
        const std::uint64_t key = std::uint64_t{cost} << 32 | node;
        heap_.push_back(key);
        lift(heap_.size() - 1, key);
    }

    Entry pop() {
        if (!ties_.empty()) {
            const std::uint32_t node = ties_.back();
            ties_.pop_back();
            return {last_cost_, node};
        }
        const std::uint64_t top = heap_.front();
        // Written out because std::pop_heap branches on each comparison, and those are hard to predict.
        const std::size_t last = heap_.size() - 1;
        std::size_t hole = 0;
        for (std::size_t child = 1; child < last; child = 2 * hole + 1) {
            child += is_before(heap_[child + 1], heap_[child]);
            heap_[hole] = heap_[child];
            hole = child;
        }
        lift(hole, heap_[last]);
        heap_.pop_back();
        last_cost_ = static_cast<std::uint32_t>(top >> 32);
        return {last_cost_, static_cast<std::uint32_t>(top)};
    }

private:
    static bool is_before(std::uint64_t one, std::uint64_t other) { return (one - other) >> 63 != 0; }

    void lift(std::size_t hole, std::uint64_t key) {
        for (; hole > 0 && is_before(key, heap_[(hole - 1) / 2]); hole = (hole - 1) / 2) {
            heap_[hole] = heap_[(hole - 1) / 2];
        }
        heap_[hole] = key;
    }

    std::vector<std::uint64_t> heap_;
    std::vector<std::uint32_t> ties_;
    std::uint32_t last_cost_ = 0;
};

}  // namespace ringside::paths
