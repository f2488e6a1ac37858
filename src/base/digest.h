#pragma once

#include <sodium.h>

#include <array>

#include "base/bytes.h"

namespace ringside {

/// A hash of the contents that is the same in every process and version. It is not cryptographic.
inline std::uint64_t digest(Bytes bytes) {
    constexpr std::array<std::uint8_t, crypto_shorthash_siphash24_KEYBYTES> key{};
    std::array<std::uint8_t, crypto_shorthash_siphash24_BYTES> hash{};
    crypto_shorthash_siphash24(hash.data(), bytes.data(), bytes.size(), key.data());
    return read_object<std::uint64_t>(hash);
}

}  // namespace ringside
