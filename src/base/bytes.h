#pragma once

#include <ringside/ids.h>

#include <cstring>
#include <string_view>
#include <vector>

namespace ringside {

using Buffer = std::vector<std::uint8_t>;

inline Bytes bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <class T>
    requires std::is_trivially_copyable_v<T>
Bytes object_bytes(const T& value) {
    return {reinterpret_cast<const std::uint8_t*>(&value), sizeof(T)};
}

/// Reads a T from the front of `bytes`, which must be long enough but need not be aligned.
template <class T>
    requires std::is_trivially_copyable_v<T>
T read_object(Bytes bytes) {
    T value;
    std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
}

inline void append(Buffer& buffer, Bytes bytes) { buffer.insert(buffer.end(), bytes.begin(), bytes.end()); }

constexpr std::size_t round_up_to_8(std::size_t size) { return (size + 7) & ~std::size_t{7}; }

}  // namespace ringside
