#pragma once

#include <ringside/ids.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

/// Turns plain data into bytes and back, with no list of fields to keep up.
///
/// Plain data is numbers, enums, durations, `SeatSet`, FlatBuffers structs, and any nesting of them in
/// std::array, vector, deque, string, map, set, optional, variant, pair, and structs of up to 26 public
/// fields with no constructor or base. Fields are stored by position, so adding one changes the format.
namespace ringside {
namespace detail {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

struct AnyField {
    /// Never called. Clang wants a body when `T` is in an unnamed namespace.
    template <class T>
    operator T() const {
        __builtin_unreachable();
    }
};

template <class T, class... Fields>
consteval std::size_t count_fields() {
    if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
        return count_fields<T, Fields..., AnyField>();
    } else {
        return sizeof...(Fields);
    }
}

// NOLINTBEGIN(cppcoreguidelines-macro-usage, readability-function-cognitive-complexity)
#define RINGSIDE_FIELDS(number, ...)   \
    if constexpr (count == (number)) { \
        auto& [__VA_ARGS__] = value;   \
        visit(__VA_ARGS__);            \
    }

template <class T, class Visit>
void visit_fields(T& value, Visit visit) {
    constexpr std::size_t count = count_fields<std::remove_const_t<T>>();
    static_assert(count <= 26, "a struct of plain data has 26 fields at most; nest the rest");
    RINGSIDE_FIELDS(1, a)
    RINGSIDE_FIELDS(2, a, b)
    RINGSIDE_FIELDS(3, a, b, c)
    RINGSIDE_FIELDS(4, a, b, c, d)
    RINGSIDE_FIELDS(5, a, b, c, d, e)
    RINGSIDE_FIELDS(6, a, b, c, d, e, f)
    RINGSIDE_FIELDS(7, a, b, c, d, e, f, g)
    RINGSIDE_FIELDS(8, a, b, c, d, e, f, g, h)
    RINGSIDE_FIELDS(9, a, b, c, d, e, f, g, h, i)
    RINGSIDE_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
    RINGSIDE_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
    RINGSIDE_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
    RINGSIDE_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
    RINGSIDE_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
    RINGSIDE_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
    RINGSIDE_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
    RINGSIDE_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
    RINGSIDE_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
    RINGSIDE_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
    RINGSIDE_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
    RINGSIDE_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
    RINGSIDE_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
    RINGSIDE_FIELDS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
    RINGSIDE_FIELDS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
    RINGSIDE_FIELDS(25, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y)
    RINGSIDE_FIELDS(26, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z)
}
#undef RINGSIDE_FIELDS
// NOLINTEND(cppcoreguidelines-macro-usage, readability-function-cognitive-complexity)

template <class T>
concept NumberRange = std::ranges::contiguous_range<T> && std::is_arithmetic_v<std::ranges::range_value_t<T>>;

/// Its length is part of its type.
template <class T>
concept Fixed = requires { std::tuple_size<T>::value; };

/// Walks a value in the same way for writing and for reading. `Stream` moves the bytes.
template <class Stream, class T>
void transfer(Stream& stream, T& value) {
    using Plain = std::remove_const_t<T>;
    const auto each = [&](auto&... parts) { (transfer(stream, parts), ...); };
    static_assert(!std::is_pointer_v<Plain> && !std::ranges::borrowed_range<Plain>,
                  "a pointer or view cannot be saved; keep an index or a copy");
    static_assert(
        !requires { typename Plain::hasher; },
        "an unordered container comes back in another order; use std::map or std::set");
    static_assert(!std::is_array_v<Plain>, "use std::array");

    if constexpr (is_a<Plain, std::optional> || is_a<Plain, std::variant>) {
        stream.choice(value);
    } else if constexpr (std::ranges::range<Plain> &&
                         (Fixed<Plain> || !std::is_trivially_copyable_v<Plain>)) {
        stream.range(value);
    } else if constexpr (Fixed<Plain>) {
        std::apply(each, value);
    } else if constexpr (std::is_aggregate_v<Plain>) {
        visit_fields(value, each);
    } else {
        static_assert(std::is_trivially_copyable_v<Plain>,
                      "this type is not plain data; see <ringside/state.h>");
        stream.bytes(&value, sizeof value);
    }
}

struct StateWriter {
    /// Kept longer than what is written, so that most fields cost one comparison and a store.
    std::vector<std::uint8_t>& out;
    std::size_t written = out.size();

    void bytes(const void* data, std::size_t size) {
        if (out.size() - written < size) [[unlikely]] {
            out.resize(std::max(written + size, 2 * out.size() + 64));
        }
        std::copy_n(static_cast<const std::uint8_t*>(data), size, out.data() + written);
        written += size;
    }
    void count(std::size_t number) {
        const auto narrow = static_cast<std::uint32_t>(number);
        bytes(&narrow, sizeof narrow);
    }
    template <class T>
    void choice(const std::optional<T>& value) {
        const bool is_set = value.has_value();
        bytes(&is_set, 1);
        if (value) transfer(*this, *value);
    }
    template <class... Ts>
    void choice(const std::variant<Ts...>& value) {
        count(value.index());
        std::visit([this](const auto& held) { transfer(*this, held); }, value);
    }
    template <class Range>
    void range(const Range& items) {
        if constexpr (!Fixed<Range>) count(items.size());
        if constexpr (NumberRange<Range>) {
            bytes(items.data(), items.size() * sizeof(*items.data()));
        } else {
            for (const typename Range::value_type& item : items) transfer(*this, item);
        }
    }
};

struct StateReader {
    Bytes rest;

    static void require(bool fits) {
        if (!fits) throw std::runtime_error{"the saved bytes do not fit the type that reads them"};
    }
    void bytes(void* data, std::size_t size) {
        require(size <= rest.size());
        std::copy_n(rest.data(), size, static_cast<std::uint8_t*>(data));
        rest = rest.subspan(size);
    }
    template <class T>
    T read() {
        T value{};
        transfer(*this, value);
        return value;
    }
    template <class T>
    void choice(std::optional<T>& value) {
        value = read<std::uint8_t>() != 0 ? std::optional{read<T>()} : std::nullopt;
    }
    template <class... Ts>
    void choice(std::variant<Ts...>& value) {
        std::uint32_t index = read<std::uint32_t>();
        require(((index-- == 0 && (value = read<Ts>(), true)) || ...));
    }
    template <Fixed Range>
    void range(Range& items) {
        for (auto& item : items) transfer(*this, item);
    }
    template <class Range>
    void range(Range& items) {
        std::uint32_t size = read<std::uint32_t>();
        require(size <= rest.size());
        items.clear();
        if constexpr (NumberRange<Range>) {
            items.resize(size);
            bytes(items.data(), size * sizeof(*items.data()));
        } else if constexpr (requires { typename Range::mapped_type; }) {
            using Entry = std::pair<typename Range::key_type, typename Range::mapped_type>;
            for (; size > 0; --size) items.insert(items.end(), read<Entry>());
        } else {
            for (; size > 0; --size) items.insert(items.end(), read<typename Range::value_type>());
        }
    }
};

}  // namespace detail

template <class T>
void append_bytes(const T& value, std::vector<std::uint8_t>& out) {
    detail::StateWriter writer{out};
    detail::transfer(writer, value);
    out.resize(writer.written);
}

template <class T>
std::vector<std::uint8_t> to_bytes(const T& value) {
    std::vector<std::uint8_t> out;
    append_bytes(value, out);
    return out;
}

/// Throws std::runtime_error when `bytes` are too few or too many for a T.
template <class T>
T from_bytes(Bytes bytes) {
    detail::StateReader reader{bytes};
    T value = reader.read<T>();
    detail::StateReader::require(reader.rest.empty());
    return value;
}

}  // namespace ringside
