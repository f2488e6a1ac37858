#pragma once

#include <string>
#include <vector>

namespace ringside::maps {

/// A JSON map with its tiles lifted out. A tree would spend 16 bytes on each tile of each layer, and the
/// parser copies a long string twice.
struct JsonOutline {
    static constexpr const char* key = "#data";
    static constexpr std::size_t max_bytes = std::size_t{32} << 20;

    /// Where `"data": [1, 0]` or `"data": "AQAA"` stood, this has `"#data": 0`, an index into `data`.
    std::string text;
    /// Parts of the original, each with its brackets or quotes.
    std::vector<std::string_view> data;
};

/// Refuses JSON that is truncated, or whose tree would be too large or too deep. Other faults pass through.
JsonOutline outline_of(std::string_view json);

}  // namespace ringside::maps
