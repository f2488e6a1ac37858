#include "shape/value.h"

#include <cmath>
#include <limits>

namespace ringside::shape {
namespace {

using Kind = Type::Kind;

// Only a struct that holds itself can nest deeper than its shape.
constexpr std::size_t max_nesting = 1000;

void require(bool holds) {
    if (!holds) throw Unreadable{"the stored bytes do not fit their shape"};
}

Bytes take_bytes(std::size_t size, Bytes& rest) {
    require(size <= rest.size());
    const Bytes taken = rest.first(size);
    rest = rest.subspan(size);
    return taken;
}

std::size_t take_count(Bytes& rest) {
    return read_object<std::uint32_t>(take_bytes(sizeof(std::uint32_t), rest));
}

/// Takes a container's length prefix, if it has one, and returns the number of values inside.
std::size_t take_length(const Type& type, Bytes& rest) {
    if (type.kind == Kind::record) return type.parts.size();
    if (type.kind == Kind::array) return type.length;
    if (type.kind == Kind::optional) return take_bytes(1, rest)[0] != 0 ? 1 : 0;
    const std::size_t count = take_count(rest);
    require(count <= rest.size());
    return type.kind == Kind::map ? 2 * count : count;
}

void skip_value(const Type& type, Bytes& rest, std::size_t depth) {
    require(depth < max_nesting);
    if (type.size) {
        take_bytes(*type.size, rest);
    } else if (type.kind == Kind::text) {
        take_bytes(take_count(rest), rest);
    } else if (type.kind == Kind::variant) {
        const std::size_t choice = take_count(rest);
        require(choice < type.parts.size());
        skip_value(*type.parts[choice], rest, depth + 1);
    } else {
        const std::size_t length = take_length(type, rest);
        if (const std::optional<std::size_t> each = type.parts[0]->size; each && type.parts.size() == 1) {
            take_bytes(length * *each, rest);
            return;
        }
        for (std::size_t index = 0; index < length; ++index)
            skip_value(part_of(type, index), rest, depth + 1);
    }
}

}  // namespace

Bytes take_value(const Type& type, Bytes& rest) {
    const Bytes start = rest;
    skip_value(type, rest, 0);
    return start.first(start.size() - rest.size());
}

bool fits(const Type& type, Bytes bytes) try {
    take_value(type, bytes);
    return bytes.empty();
} catch (const Unreadable&) {
    return false;
}

std::vector<Bytes> split(const Type& type, Bytes value) {
    if (type.kind == Kind::variant) return {value.subspan(sizeof(std::uint32_t))};
    std::vector<Bytes> parts;
    const std::size_t length = take_length(type, value);
    parts.reserve(length);
    for (std::size_t index = 0; index < length; ++index)
        parts.push_back(take_value(part_of(type, index), value));
    return parts;
}

const Type& part_of(const Type& type, std::size_t index) { return *type.parts[index % type.parts.size()]; }

std::size_t choice_of(Bytes variant) { return take_count(variant); }

Integer read_integer(const Type& type, Bytes value) {
    const bool is_negative = type.kind == Kind::signed_number && value.back() >= 0x80;
    Integer number = is_negative ? -1 : 0;
    std::memcpy(&number, value.data(), value.size());
    return number;
}

double read_real(const Type& type, Bytes value) {
    return type.size == sizeof(float) ? read_object<float>(value) : read_object<double>(value);
}

bool write_integer(const Type& type, Integer number, Buffer& out) {
    const Bytes low_bytes = object_bytes(number).first(type.size.value_or(0));
    if (read_integer(type, low_bytes) != number) return false;
    append(out, low_bytes);
    return true;
}

bool write_real(const Type& type, double number, Buffer& out) {
    if (type.size == sizeof(double)) {
        append(out, object_bytes(number));
        return true;
    }
    if (std::isfinite(number) && std::abs(number) > std::numeric_limits<float>::max()) return false;
    append(out, object_bytes(static_cast<float>(number)));
    return true;
}

void write_count(std::size_t count, Buffer& out) {
    append(out, object_bytes(static_cast<std::uint32_t>(count)));
}

}  // namespace ringside::shape
