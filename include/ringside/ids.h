#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

namespace ringside {

/// Unique across the cluster and across restarts; counted from 1.
enum class PlayerId : std::uint64_t { none = 0 };

/// 64 random bits.
enum class RoomId : std::uint64_t { none = 0 };

/// A client's connection, within one host.
enum class ConnectionId : std::uint32_t { none = 0 };

using Coins = std::int64_t;

/// Borrowed bytes, valid for the call that they are passed to.
using Bytes = std::span<const std::uint8_t>;

/// The number behind an id.
template <class Id>
constexpr auto raw(Id id) {
    return static_cast<std::underlying_type_t<Id>>(id);
}

}  // namespace ringside
