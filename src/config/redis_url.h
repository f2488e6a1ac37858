#pragma once

#include <filesystem>
#include <string>

#include "config/config.h"

namespace ringside {

enum class Secrets : std::uint8_t { hidden, shown };

/// Reads the forms in docs/configuration.md. A socket's path is relative to `folder`.
/// Throws a Failure that never quotes the URL, since it may hold a password.
RedisEndpoint parse_redis_url(std::string_view url, const std::filesystem::path& folder);

std::string redis_url(const RedisEndpoint& endpoint, Secrets secrets);

/// Throws a Failure when `path` does not fit the address of a unix socket.
void check_socket_path(const std::string& path);

}  // namespace ringside
