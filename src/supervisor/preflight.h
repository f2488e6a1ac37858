#pragma once

#include "config/config.h"

/// What a host needs of its machine. Each check throws a Failure with the cause and the fix.
namespace ringside {

/// Why `limit` open files would cap a gate, and the fix. Throws if no gate could run with so few.
std::optional<std::string> descriptor_shortage(const Config& config, std::uint64_t limit);

/// Raises this process's limit on open files as far as it may, and warns if that still caps a gate.
void raise_descriptor_limit(const Config& config);

void check_io_uring();

/// Checks that the keys for JWTs and for the API, and the files for Redis, can be read and used.
void check_files(const Config& config);

/// Checks that Redis answers, accepts the credentials, is durable, and holds no data of a newer format.
void check_redis(const RedisEndpoint& endpoint);

/// As `check_redis`, and also that Redis takes and confirms writes now. A host can start without that.
void check_redis_takes_writes(const RedisEndpoint& endpoint);

/// As `check_redis`, for a process that is started alone, which must also start while Redis is away.
void check_redis_if_present(const RedisEndpoint& endpoint);

}  // namespace ringside
