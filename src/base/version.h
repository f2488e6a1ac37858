#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace ringside {

using Version = std::array<std::uint32_t, 4>;

/// Reads up to four numbers with dots, and ignores a suffix such as "-beta". Empty if it starts otherwise.
inline std::optional<Version> parse_version(std::string_view text) {
    Version version{};
    const char* at = text.begin();
    for (std::uint32_t& part : version) {
        const auto [end, error] = std::from_chars(at, text.end(), part);
        if (error != std::errc{}) return std::nullopt;
        if (end == text.end() || *end != '.') break;
        at = end + 1;
    }
    return version;
}

}  // namespace ringside
