#include "shape/difference.h"

#include <fmt/format.h>

namespace ringside::shape {

std::string Difference::describe() const {
    std::string field = path.empty() ? "the value" : "the field " + path;
    switch (kind) {
        case Kind::added: return field + " is new, and takes its default";
        case Kind::renamed: return fmt::format("{} was {}", field, detail);
        case Kind::widened: return fmt::format("{} is widened ({})", field, detail);
        case Kind::dropped: return field + " is dropped";
        case Kind::narrowed: return fmt::format("{} is narrowed ({})", field, detail);
        case Kind::missing: return field + " is missing";
        case Kind::missing_in_sequence: return field + " is missing, inside a list, set or variant";
        case Kind::retyped: return fmt::format("{} has another type ({})", field, detail);
    }
    return field;
}

}  // namespace ringside::shape
