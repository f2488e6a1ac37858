#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <utility>

#include "base/bytes.h"

namespace ringside::fuzz {

/// Reads a fuzzer's input as a run of decisions. Past its end, every decision is zero.
class Choices {
public:
    explicit Choices(Bytes input) : rest_(input) {}

    template <class Number>
    Number any() {
        Number number{};
        std::ranges::copy(take(sizeof number), reinterpret_cast<std::uint8_t*>(&number));
        return number;
    }
    /// `bound` is from 1 to 256.
    std::uint8_t below(std::size_t bound) { return static_cast<std::uint8_t>(any<std::uint8_t>() % bound); }
    bool flag() { return below(2) != 0; }

    /// At most 255 bytes.
    Buffer bytes() {
        const Bytes taken = take(any<std::uint8_t>());
        return {taken.begin(), taken.end()};
    }
    std::string word() { return std::string{text_of(take(below(4)))}; }

    Bytes take(std::size_t count) {
        count = std::min(count, rest_.size());
        return std::exchange(rest_, rest_.subspan(count)).first(count);
    }
    Bytes rest() { return std::exchange(rest_, {}); }
    [[nodiscard]] bool empty() const { return rest_.empty(); }

private:
    Bytes rest_;
};

/// Seeds for a target to which any bytes are a valid run of steps. Their first bytes count up from 0.
inline std::vector<Buffer> random_steps() {
    std::minstd_rand random{1};
    std::vector<Buffer> seeds;
    for (std::uint8_t first = 0; first < 32; ++first) {
        Buffer& seed = seeds.emplace_back(256);
        std::ranges::generate(seed, [&] { return static_cast<std::uint8_t>(random() >> 8); });
        seed.front() = first;
    }
    return seeds;
}

}  // namespace ringside::fuzz
