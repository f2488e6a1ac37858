#pragma once

#include "shape/shape.h"

/// Reading and writing the bytes of a value by its Type, as <ringside/encoding.h> does by its C++ type.
/// Each function throws Unreadable if the bytes do not fit.
namespace ringside::shape {

/// Holds every integer that a shape can, signed or not.
__extension__ using Integer = __int128;

/// Takes one value from the front of `rest`.
Bytes take_value(const Type& type, Bytes& rest);

/// False unless `bytes` are exactly one value.
bool fits(const Type& type, Bytes bytes);

/// The values directly inside a record or a container. A map's keys and values alternate, and an optional or
/// a variant has one value at most.
std::vector<Bytes> split(const Type& type, Bytes value);

/// The type of the value at `index` in what `split` gives. Not for a variant.
const Type& part_of(const Type& type, std::size_t index);

/// Which of a variant's parts the value holds.
std::size_t choice_of(Bytes variant);

Integer read_integer(const Type& type, Bytes value);
double read_real(const Type& type, Bytes value);

/// These two are false, and write nothing, if the type cannot hold the number.
[[nodiscard]] bool write_integer(const Type& type, Integer number, Buffer& out);
[[nodiscard]] bool write_real(const Type& type, double number, Buffer& out);

/// The length of a container or a text, or the choice of a variant.
void write_count(std::size_t count, Buffer& out);

}  // namespace ringside::shape
