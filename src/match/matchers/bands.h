#pragma once

#include <ringside/matcher.h>

#include <algorithm>

namespace ringside {

using BandNumber = std::int64_t;

/// The nearest multiple of `rank_band`, so that a round starting rating lies in the middle of its band.
inline BandNumber band_of(const Mode& mode, std::int32_t rating) {
    const std::int64_t shifted = std::int64_t{rating} + mode.rank_band / 2;
    return shifted / mode.rank_band - (shifted % mode.rank_band < 0 ? 1 : 0);
}

/// How many bands a ticket has gained by waiting.
inline BandNumber bands_gained(const Mode& mode, MatchTime waited) {
    return waited < mode.widen ? 0 : waited / std::max(mode.widen, MatchTime{1});
}

/// robin_map uses the low bits, and std::hash would leave regular keys in a few buckets.
struct MixingHash {
    std::size_t operator()(std::int64_t key) const {
        return static_cast<std::size_t>((static_cast<std::uint64_t>(key) * 0x9E3779B97F4A7C15) >> 32);
    }
};

}  // namespace ringside
