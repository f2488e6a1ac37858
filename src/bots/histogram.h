#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace ringside::play {

/// Counts values in fixed memory, each to within 1%. Histograms of several processes add up exactly.
class Histogram {
public:
    void record(std::uint32_t value) {
        ++counts_[bucket_of(value)];
        ++total_;
        max_ = std::max(max_, value);
    }

    void merge(const Histogram& other) {
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) counts_[bucket] += other.counts_[bucket];
        total_ += other.total_;
        max_ = std::max(max_, other.max_);
    }

    /// The value that `share` of all are at or below, rounded up. Zero when there are none.
    [[nodiscard]] std::uint32_t quantile(double share) const {
        const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(total_)));
        std::uint64_t seen = 0;
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            seen += counts_[bucket];
            if (seen >= rank) return std::min(largest_in(bucket), max_);
        }
        return max_;
    }

    [[nodiscard]] std::uint32_t max() const { return max_; }

private:
    static constexpr unsigned precision_bits = 7;
    static constexpr std::size_t buckets = std::size_t{33 - precision_bits} << precision_bits;

    static std::size_t bucket_of(std::uint32_t value) {
        const auto shift = static_cast<unsigned>(std::bit_width(value >> (precision_bits + 1)));
        return (std::size_t{shift} << precision_bits) + (value >> shift);
    }

    static std::uint32_t largest_in(std::size_t bucket) {
        const std::size_t shift = std::max<std::size_t>(bucket >> precision_bits, 1) - 1;
        return static_cast<std::uint32_t>(((bucket - (shift << precision_bits) + 1) << shift) - 1);
    }

    std::array<std::uint64_t, buckets> counts_{};
    std::uint64_t total_ = 0;
    std::uint32_t max_ = 0;
};

}  // namespace ringside::play
