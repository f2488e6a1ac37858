#pragma once

#include <string>
#include <vector>

#include "persist/redis/reply.h"

namespace ringside {

/// Whether a Redis keeps every write that it has confirmed. Both are empty when it does.
struct Durability {
    /// Each setting that can lose a write, and the fix.
    std::string risks;
    /// The settings that could not be read, with the values that they need.
    std::string unknown;
};

std::vector<std::string> durability_query();

/// From the text of INFO and the reply to `durability_query`. Either may be an error.
Durability judge_durability(std::string_view info, const redisReply& config);

/// Empty when the text of INFO has no such field.
std::string_view info_field(std::string_view info, std::string_view name);

}  // namespace ringside
