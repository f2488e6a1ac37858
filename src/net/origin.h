#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <map>

#include "base/rate_limit.h"
#include "config/config.h"

namespace ringside {

/// Where a client connects from: an IPv4 address, or an IPv6 /64, since one subscriber holds all of that.
enum class Origin : std::uint64_t { loopback = 0 };

Origin origin_of(const sockaddr_storage& peer);

/// Whether `address`, a numeric IPv4 or IPv6 address, reaches this machine alone.
bool is_loopback(const std::string& address);

/// What each origin uses of one gate. Loopback is not counted.
class OriginTable {
public:
    /// An origin with no connection is remembered, so that reconnecting buys no logins, but not past this.
    static constexpr std::size_t max_remembered = 65'536;

    explicit OriginTable(const Config::Limits& limits);

    /// False, and nothing counted, when the origin has all the connections that it may.
    bool connect(Origin origin, TimePoint now);
    void disconnect(Origin origin, TimePoint now);
    /// For an origin that is connected. False when it is over its rate, which is far lower for passwords.
    bool take_login(Origin origin, TimePoint now, bool needs_hash = false);

    [[nodiscard]] std::size_t size() const { return uses_.size(); }

private:
    struct Use {
        unsigned connections = 0;
        Allowance logins;
        Allowance hashes;
        /// By then its logins no longer count against it.
        TimePoint forget_at;
    };

    unsigned max_connections_;
    Rate login_rate_;
    Rate hash_rate_;
    /// A tree, because clients choose the keys.
    std::map<Origin, Use> uses_;
    TimePoint sweep_at_;
};

}  // namespace ringside
