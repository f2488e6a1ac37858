#pragma once

#include <optional>

#include "base/bytes.h"
#include "net/origin.h"

namespace ringside {

/// What a load balancer sends ahead of a client's bytes: the PROXY protocol, version 1 or 2.
struct ProxyHeader {
    static constexpr std::size_t max_bytes = 1024;

    enum class Status : std::uint8_t { partial, whole, malformed };

    Status status = Status::partial;
    std::size_t size = 0;
    /// Empty when the proxy speaks for itself, as in a health check.
    std::optional<Origin> source;

    /// Reads the front of `stream`. The status is never `partial` if `stream` has `max_bytes` or more.
    static ProxyHeader parse(Bytes stream);
};

}  // namespace ringside
