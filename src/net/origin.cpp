#include "net/origin.h"

#include <arpa/inet.h>
#include <endian.h>
#include <netinet/in.h>

#include "base/bytes.h"

namespace ringside {
namespace {

constexpr Duration login_burst = 10s;
// A small share of what the hasher does, and of what may wait for it.
constexpr unsigned hashes_per_second = 5;
constexpr Duration hash_burst = 3s;
// No IPv6 client has this prefix, which is for multicast.
constexpr std::uint64_t ipv4_prefix = std::uint64_t{0xFF} << 56U;

Origin ipv4_origin(std::uint32_t address) {
    return address >> 24U == IN_LOOPBACKNET ? Origin::loopback : Origin{ipv4_prefix | address};
}

Origin ipv6_origin(const in6_addr& address) {
    if (IN6_IS_ADDR_V4MAPPED(&address)) return ipv4_origin(ntohl(address.s6_addr32[3]));
    if (IN6_IS_ADDR_LOOPBACK(&address)) return Origin::loopback;
    // The rest of ::/64 must not pass for loopback.
    return Origin{std::max<std::uint64_t>(1, be64toh(read_object<std::uint64_t>(object_bytes(address))))};
}

}  // namespace

Origin origin_of(const sockaddr_storage& peer) {
    if (peer.ss_family == AF_INET)
        return ipv4_origin(ntohl(read_object<sockaddr_in>(object_bytes(peer)).sin_addr.s_addr));
    return ipv6_origin(read_object<sockaddr_in6>(object_bytes(peer)).sin6_addr);
}

bool is_loopback(const std::string& address) {
    if (in_addr v4{}; ::inet_pton(AF_INET, address.c_str(), &v4) == 1)
        return ipv4_origin(ntohl(v4.s_addr)) == Origin::loopback;
    in6_addr v6{};
    return ::inet_pton(AF_INET6, address.c_str(), &v6) == 1 && ipv6_origin(v6) == Origin::loopback;
}

OriginTable::OriginTable(const Config::Limits& limits)
    : max_connections_(limits.connections_per_address),
      login_rate_(limits.address_logins_per_second, login_burst),
      hash_rate_(hashes_per_second, hash_burst) {}

bool OriginTable::connect(Origin origin, TimePoint now) {
    if (origin == Origin::loopback) return true;
    if (sweep_at_ <= now) {
        sweep_at_ = now + login_burst;
        std::erase_if(uses_, [now](const auto& entry) {
            return entry.second.connections == 0 && entry.second.forget_at <= now;
        });
    }
    Use& use = uses_[origin];
    if (use.connections >= max_connections_) return false;
    ++use.connections;
    return true;
}

void OriginTable::disconnect(Origin origin, TimePoint now) {
    if (origin == Origin::loopback) return;
    Use& use = uses_.at(origin);
    if (--use.connections == 0 && (use.forget_at <= now || uses_.size() > max_remembered))
        uses_.erase(origin);
}

bool OriginTable::take_login(Origin origin, TimePoint now, bool needs_hash) {
    if (origin == Origin::loopback) return true;
    Use& use = uses_.at(origin);
    use.forget_at = now + login_burst;
    return use.logins.take(login_rate_, now) && (!needs_hash || use.hashes.take(hash_rate_, now));
}

}  // namespace ringside
