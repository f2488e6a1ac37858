#pragma once

#include <boost/locale/utf.hpp>
#include <string_view>

namespace ringside {

inline constexpr std::size_t max_name_bytes = 128;

/// Valid UTF-8 that is not blank, with nothing that would break a line or reorder the text around it.
inline bool is_display_text(std::string_view text, std::size_t max_bytes = max_name_bytes) {
    namespace utf = boost::locale::utf;
    for (const char* at = text.begin(); at != text.end();) {
        const utf::code_point code = utf::utf_traits<char>::decode(at, text.end());
        const bool is_control = code < 0x20 || (code >= 0x7F && code <= 0x9F) ||
                                (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        if (code == utf::illegal || code == utf::incomplete || is_control) return false;
    }
    return text.size() <= max_bytes && text.find_first_not_of(' ') != std::string_view::npos;
}

}  // namespace ringside
