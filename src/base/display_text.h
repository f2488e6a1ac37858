#pragma once

#include <boost/locale/utf.hpp>
#include <string_view>

namespace ringside {

inline constexpr std::size_t max_name_bytes = 128;

/// Unicode's spaces, joiners, fillers and selectors, which draw nothing.
constexpr bool is_invisible(char32_t code) {
    const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
    return std::u32string_view{
               U" \u00A0\u00AD\u034F\u061C\u115F\u1160\u1680\u180E\u202F\u2800\u3000\u3164\uFEFF\uFFA0"}
                   .find(code) != std::u32string_view::npos ||
           within(0x2000, 0x200F) || within(0x205F, 0x206F) || within(0xFE00, 0xFE0F) ||
           within(0xE0000, 0xE0FFF);
}

/// Valid UTF-8 that is not blank, with nothing that would break a line or reorder the text around it.
inline bool is_display_text(std::string_view text, std::size_t max_bytes = max_name_bytes) {
    namespace utf = boost::locale::utf;
    bool is_blank = true;
    for (const char* at = text.begin(); at != text.end();) {
        const utf::code_point code = utf::utf_traits<char>::decode(at, text.end());
        const bool is_control = code < 0x20 || (code >= 0x7F && code <= 0x9F) ||
                                (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (code == utf::illegal || code == utf::incomplete || is_control) return false;
        is_blank = is_blank && is_invisible(code);
    }
    return text.size() <= max_bytes && !is_blank;
}

}  // namespace ringside
