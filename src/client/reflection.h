#pragma once

#include <ringside/client_messages.h>

#include <array>

/// Lets the C interface and `ringside client` handle generated requests and events by name.
namespace ringside::client {

template <class Value>
concept Generated = requires { Value::type_name; };

template <class Value>
concept List = std::is_same_v<std::remove_const_t<Value>, std::vector<typename Value::value_type>>;

template <class Value>
concept Optional = std::is_same_v<std::remove_const_t<Value>, std::optional<typename Value::value_type>>;

/// One request of each generated type, with its default values.
inline auto default_requests() {
    return []<class... Each>(const std::variant<Each...>&) {
        return std::array{request::Variant<>{Each{}}...};
    }(request::Variant<>{});
}

inline std::string_view name_of(const request::Variant<>& request) {
    return std::visit([](const auto& each) { return each.type_name; }, request);
}

inline std::optional<request::Variant<>> request_named(std::string_view name) {
    for (const request::Variant<>& request : default_requests()) {
        if (name_of(request) == name) return request;
    }
    return std::nullopt;
}

}  // namespace ringside::client
