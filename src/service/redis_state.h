#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ringside {

/// What a process last found out about Redis on its own connection. Later values are worse.
enum class RedisState : std::uint8_t {
    /// The process has no connection to Redis, and needs none.
    unused,
    ready,
    /// The first attempt to connect has not ended yet.
    connecting,
    unconfirmed,
    read_only,
    out_of_memory,
    refused,
    unreachable,
    /// This comes last because it is the cause when Redis is also unreachable: Redis exits on a full disk.
    disk_full,
};

constexpr bool is_fault(RedisState state) { return state > RedisState::ready; }

struct RedisFaultText {
    RedisState state;
    /// The label in the metrics.
    std::string_view name;
    /// The cause and the fix.
    std::string_view text;
};

inline constexpr std::array redis_faults{
    RedisFaultText{RedisState::connecting, "connecting", "Redis has not answered yet"},
    RedisFaultText{
        RedisState::unconfirmed, "unconfirmed",
        "a replica of Redis does not confirm writes. Start the replica, or retire it as the log says"},
    RedisFaultText{RedisState::read_only, "read_only",
                   "Redis is a read-only replica. Make redis.url lead to the primary"},
    RedisFaultText{RedisState::out_of_memory, "out_of_memory", "Redis is full. Raise its maxmemory"},
    RedisFaultText{RedisState::refused, "refused",
                   "Redis refuses this host's password or commands. The log has its answer"},
    RedisFaultText{RedisState::unreachable, "unreachable",
                   "Redis is unreachable or does not answer. The log has the cause"},
    RedisFaultText{RedisState::disk_full, "disk_full",
                   "the disk of Redis is full or failing. Free space on it"},
};

/// Empty unless the state is a fault.
constexpr std::string_view describe(RedisState state) {
    for (const RedisFaultText& fault : redis_faults) {
        if (fault.state == state) return fault.text;
    }
    return {};
}

}  // namespace ringside
