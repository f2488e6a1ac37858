#pragma once

#include <vector>

#include "config/config.h"
#include "persist/redis/problem.h"
#include "persist/redis/reply.h"

/// What Ringside needs from the access list of its Redis user.
namespace ringside {

/// Adds the fix to `cause`: every command that is needed, and a rule that allows them.
RedisProblem access_problem(std::string_view cause);

/// A command that lists the needed commands that this user may not run. It runs none of them.
std::vector<std::string> access_query(RedisEndpoint::Kind kind);

/// From the reply to `access_query`.
std::optional<RedisProblem> judge_access(const redisReply& withheld);

}  // namespace ringside
