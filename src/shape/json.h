#pragma once

#include <nlohmann/json.hpp>

#include "shape/shape.h"

/// Values as operators read and write them. Each function throws Unreadable with the cause.
namespace ringside::shape {

using Json = nlohmann::ordered_json;

/// An enum is its name, seats are a list, and a variant is `{"choice": N, "value": ...}`. A map is an object
/// if its keys are texts, whole numbers or enums, and otherwise a list of pairs. What has no fields to show
/// is hex.
Json to_json(const Shape& shape, Bytes bytes);

/// With no shape, the bytes are shown as hex.
Json to_json_or_hex(const Shape* shape, Bytes bytes);

struct Edit {
    Buffer bytes;
    /// What was at the path. Null for a new entry of a map.
    Json before;
};

/// Puts `value` at `path`, such as `heroes.ann.level` or `hats.0`. An empty path is the whole value.
Edit set_field(const Shape& shape, Bytes bytes, std::string_view path, const Json& value);

}  // namespace ringside::shape
