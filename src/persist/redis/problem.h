#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "service/redis_state.h"

namespace ringside {

/// Why Redis cannot be used.
struct RedisProblem {
    /// The cause and the fix. Never holds the password.
    std::string text;
    /// Waiting cannot help.
    bool permanent = false;
    RedisState state = permanent ? RedisState::refused : RedisState::unreachable;
};

/// Explains an error reply that is about the server, and not about one command. Empty for any other.
std::optional<RedisProblem> recognise(std::string_view error);

}  // namespace ringside
