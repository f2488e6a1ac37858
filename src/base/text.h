#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace ringside {

inline std::string lower_case(std::string_view text) {
    std::string lower{text};
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

/// Whether `text` has only ASCII letters, digits and characters of `others`.
inline bool is_plain(std::string_view text, std::string_view others) {
    return std::ranges::all_of(text, [&](char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || others.find(letter) != others.npos;
    });
}

}  // namespace ringside
