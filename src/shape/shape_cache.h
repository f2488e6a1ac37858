#pragma once

#include <functional>
#include <map>
#include <memory>

#include <ringside/state.h>
#include "shape/plan.h"

namespace ringside::shape {

/// A value, and the shape that it was written in. Its own bytes are part of stored formats.
struct Shaped {
    Hash shape = Hash::none;
    Buffer bytes;

    bool operator==(const Shaped&) const = default;
};

/// A value in the reader's shape.
struct Reading {
    Buffer bytes;
    /// Earlier values with fields that the reader lacks, newest first. Storing them beside the value lets a
    /// build that has those fields find them again.
    std::vector<Shaped> aside;
};

/// The shapes that a process has met, and the plans between them. Each is made once.
class ShapeCache {
public:
    /// The shape of a type of this build.
    const Shape& own(Describe describe);
    /// Throws Unreadable if it is not a shape's text.
    const Shape& add(std::string_view text);
    /// Null if it has not been added.
    [[nodiscard]] const Shape* find(Hash hash) const;
    const Plan& plan(const Shape& from, const Shape& to);

    /// Throws Unreadable if a value does not fit `to`, if a field could be neither read nor kept aside, or if
    /// a shape is unknown.
    Reading read(Hash shape, Bytes bytes, std::span<const Shaped> aside, const Shape& to);
    /// For a reader that stores nothing: fields that `to` lacks are left out.
    Buffer read_known_fields(const Shape& from, Bytes bytes, const Shape& to);
    /// Removes from `aside` what belongs to map entries and optional values that `current` no longer has.
    void prune(std::vector<Shaped>& aside, const Shape& to, Bytes current);

    /// Throws Unreadable if it has not been added.
    [[nodiscard]] const Shape& at(Hash hash) const;

private:
    /// Two types may have the same text and different defaults.
    std::map<Describe, Shape> own_;
    std::map<Hash, Shape> stored_;
    std::map<std::pair<const Shape*, const Shape*>, Plan> plans_;
};

/// While it lives, `from_bytes` reads these bytes by the names of their fields.
class ReadByName final : private detail::StoredBytes {
public:
    /// With no `shape`, they are read by position.
    ReadByName(ShapeCache& shapes, const Shape* shape, Bytes bytes, std::span<const Shaped> aside = {});
    ReadByName(const ReadByName&) = delete;
    ReadByName& operator=(const ReadByName&) = delete;
    ~ReadByName() { current = nullptr; }

private:
    [[nodiscard]] std::optional<Buffer> convert(Bytes bytes, Describe wanted) const override;

    ShapeCache& shapes_;
    const Shape* shape_;
    Bytes bytes_;
    std::span<const Shaped> aside_;
};

}  // namespace ringside::shape
