#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <optional>
#include <string>

/// The codes of parties and private rooms: 40 random bits, in Crockford's base 32 so that they can be read
/// aloud.
namespace ringside::logic {

inline constexpr std::string_view code_letters = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
inline constexpr std::size_t code_length = 8;

inline std::string make_code(std::uint64_t random) {
    std::string code;
    for (; code.size() < code_length; random /= code_letters.size())
        code += code_letters[random % code_letters.size()];
    return code;
}

/// Forgives letter case, spaces, hyphens and look-alike letters. Empty when it cannot be a code.
inline std::optional<std::string> read_code(std::string_view typed) {
    std::string code;
    for (const unsigned char key : typed) {
        if (std::isspace(key) != 0 || key == '-') continue;
        const auto letter = static_cast<char>(std::toupper(key));
        code += letter == 'O' ? '0' : letter == 'I' || letter == 'L' ? '1' : letter;
    }
    if (code.size() != code_length || code.find_first_not_of(code_letters) != std::string::npos)
        return std::nullopt;
    return code;
}

}  // namespace ringside::logic
