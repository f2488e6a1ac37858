#pragma once

#include "shape/plan.h"

namespace ringside::shape {

/// A value in the shape that its plan starts from.
struct Source {
    const Plan* plan = nullptr;
    Bytes bytes;
};

/// The value of the first source, in the shape `to`, which all the plans must lead to. A field that the first
/// lacks comes from the next source that has it at the same path, or else takes its default.
/// Throws Unreadable if a value does not fit.
Buffer convert(const Shape& to, std::span<const Source> sources);

/// `aside.bytes`, without the map entries and optional values that `current` no longer has. `current` is in
/// the shape `to`, which the plan leads to.
Buffer prune(Source aside, const Shape& to, Bytes current);

}  // namespace ringside::shape
