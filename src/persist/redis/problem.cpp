#include "persist/redis/problem.h"

#include <fmt/core.h>

#include <array>

#include "persist/redis/access_list.h"

namespace ringside {
namespace {

struct KnownError {
    std::string_view prefix;
    std::string_view fix;
    RedisState state = RedisState::unreachable;
};

constexpr std::array known_errors{
    KnownError{"LOADING", "Wait until it has loaded its data."},
    KnownError{"BUSY", "Wait for the script that it is running, or end that script."},
    KnownError{"OOM", "Raise its maxmemory.", RedisState::out_of_memory},
    KnownError{"READONLY", "Name the primary in redis.url.", RedisState::read_only},
    KnownError{"MASTERDOWN", "Name the primary in redis.url.", RedisState::read_only},
    KnownError{"NOREPLICAS", "Start its replicas, or lower min-replicas-to-write.", RedisState::unconfirmed},
    KnownError{"MISCONF", "Check its disk and its log.", RedisState::disk_full},
    KnownError{"CLUSTERDOWN", "Wait until every slot has a primary."},
    KnownError{"ERR max number of clients", "Raise its maxclients."},
    KnownError{"NOAUTH", "Put the password in a file, and name that in redis.password_file.",
               RedisState::refused},
    KnownError{"DENIED", "Give Redis a password, and set redis.password_file.", RedisState::refused},
};

}  // namespace

std::optional<RedisProblem> recognise(std::string_view error) {
    const auto answered = [&] { return fmt::format("it answered \"{}\".", error); };
    if (error.starts_with("NOPERM")) return access_problem(answered());
    for (const KnownError& known : known_errors) {
        if (!error.starts_with(known.prefix)) continue;
        return RedisProblem{fmt::format("{} {}", answered(), known.fix), known.state == RedisState::refused,
                            known.state};
    }
    return std::nullopt;
}

}  // namespace ringside
