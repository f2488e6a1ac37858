#pragma once

#include <ringside/shape.h>

#include <deque>
#include <stdexcept>

#include "base/bytes.h"

namespace ringside::shape {

/// Bytes do not fit their shape, or a value does not fit another. The text names the field.
class Unreadable : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The hash of a shape's text. It is the same in every process and release.
enum class Hash : std::uint64_t { none = 0 };

Hash hash_of(std::string_view text);

/// One type within a shape.
struct Type {
    enum class Kind : std::uint8_t {
        boolean,
        unsigned_number,
        signed_number,
        real_number,
        text,
        seats,
        /// A class that is stored as its memory, such as a FlatBuffers struct.
        opaque,
        /// A struct, or a tuple, whose fields are named by their positions.
        record,
        array,
        list,
        set,
        map,
        optional,
        variant,
    };

    struct Enumerator {
        std::string_view name;
        std::uint64_t value = 0;
    };

    Kind kind = Kind::record;
    /// Its part of the shape's text.
    std::string_view text;
    /// The bytes that each value takes, if all take the same.
    std::optional<std::size_t> size;
    /// The types of a record's fields, a container's elements, a map's key and value, or a variant's choices.
    std::vector<const Type*> parts;
    std::vector<std::string> field_names;
    std::vector<FormerField> former_fields;
    /// The number of elements, for an array.
    std::size_t length = 0;
    /// What a number counts: "enum", a unit of time, or nothing.
    std::string_view unit;
    std::vector<Enumerator> enumerators;
    /// A default value for each of a container's `parts`. Only this build's own shapes have them.
    std::vector<Bytes> defaults;

    [[nodiscard]] bool is_integer() const {
        return kind == Kind::unsigned_number || kind == Kind::signed_number;
    }
    [[nodiscard]] const Enumerator* enumerator_named(std::string_view name) const;
    [[nodiscard]] const Enumerator* enumerator_of(std::uint64_t value) const;
};

/// The tree of a value's field names and types. Its text is a stored format:
///
///     bool  text  seats  bytesN  uN  iN  fN    a leaf; N counts bytes for `bytes`, and otherwise bits
///     u8(red=0,blue=1)  i64@duration1/1000     an enum; a number with a unit
///     {name:TYPE,old_name>name,dropped>}       a struct, and then its former fields
///     ^N                                       the struct that is N further out than the innermost
///     tuple<...>  variant<...>  map<KEY,VALUE>  list<TYPE>  set<TYPE>  optional<TYPE>  array<N,TYPE>
class Shape {
public:
    /// Throws Unreadable if it is not a shape's text.
    explicit Shape(Description description);
    Shape(const Shape&) = delete;
    Shape& operator=(const Shape&) = delete;
    ~Shape() = default;

    [[nodiscard]] const Type& root() const { return types_.front(); }
    [[nodiscard]] const std::string& text() const { return description_.text; }
    [[nodiscard]] Hash hash() const { return hash_; }
    /// Empty unless this shape describes a type of this build.
    [[nodiscard]] Bytes default_value() const;

private:
    Description description_;
    Hash hash_;
    std::deque<Type> types_;
};

}  // namespace ringside::shape
