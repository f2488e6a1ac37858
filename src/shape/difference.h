#pragma once

#include <cstdint>
#include <string>

namespace ringside::shape {

/// One way in which a field differs between the shape that data has and the shape that reads it.
struct Difference {
    /// In the order of how much harm they can do.
    enum class Kind : std::uint8_t {
        added,
        renamed,
        widened,
        /// The game's author has declared the field as dropped.
        dropped,
        /// Some values no longer fit.
        narrowed,
        /// The reader lacks the field. Its value can be kept aside, and found again by its path.
        missing,
        /// The reader lacks a field inside a list, set or variant, where a value has no stable path.
        missing_in_sequence,
        /// No value fits.
        retyped,
    };

    Kind kind = Kind::added;
    /// Such as `heroes[].level`. Empty for the whole value.
    std::string path;
    /// The old name, or the two types.
    std::string detail;

    /// A sentence that names the field.
    [[nodiscard]] std::string describe() const;
};

}  // namespace ringside::shape
