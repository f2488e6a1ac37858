#include "persist/redis/node.h"

#include <netdb.h>

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "persist/redis/client.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

constexpr Duration first_back_off = 10ms;
constexpr Duration longest_back_off = 250ms;
// Keeps a caller that answers each failure by sending again from spinning.
constexpr Duration pause_between_failures = 5ms;
// There are others to ask.
constexpr Duration discovery_deadline = 500ms;

/// Adds `pattern` once for each address of the server. Returns getaddrinfo's error.
int resolve(const RedisEndpoint::Server& server, RedisEndpoint pattern,
            std::vector<RedisEndpoint>& resolved) {
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = ::getaddrinfo(server.host.c_str(), nullptr, &hints, &found); error != 0)
        return error;
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{found, ::freeaddrinfo};
    pattern.port = server.port;
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
        std::array<char, NI_MAXHOST> numeric{};
        ensure(::getnameinfo(address->ai_addr, address->ai_addrlen, numeric.data(), numeric.size(), nullptr,
                             0, NI_NUMERICHOST) == 0);
        resolved.emplace_back(pattern).host = numeric.data();
    }
    return 0;
}

}  // namespace

RedisNode::RedisNode(const RedisSetting& setting, RedisAccess access)
    : setting_(setting),
      access_(access),
      back_off_(first_back_off),
      connection_(setting.loop, [this](const std::string& why, std::deque<Done> unanswered) {
          on_closed(why, std::move(unanswered));
      }) {
    if (setting.endpoint.unix_socket.empty()) return;
    name_ = setting.endpoint.unix_socket;
    addresses_ = {setting.endpoint};
}

void RedisNode::aim_at(const std::vector<RedisEndpoint::Server>& servers) {
    if (servers == servers_) return;
    std::vector<RedisEndpoint> addresses;
    std::string name;
    int error = 0;
    for (const RedisEndpoint::Server& server : servers) {
        error = resolve(server, setting_.endpoint, addresses);
        name += fmt::format("{}{}:{}", name.empty() ? "" : ",", server.host, server.port);
    }
    if (addresses.empty() && !servers.empty()) {
        throw Failure{fmt::format("cannot resolve the Redis host {}: {}. Correct it in redis.url.",
                                  servers.back().host, ::gai_strerror(error))};
    }
    connection_.close("it is no longer the primary.");
    servers_ = servers;
    addresses_ = std::move(addresses);
    name_ = std::move(name);
    address_ = failures_ = 0;
    connect_at_ = {};
}

void RedisNode::reject(RedisProblem problem) {
    problem_ = std::move(problem);
    phase_ = Phase::greeting;
    connection_.close(problem_.text);
}

bool RedisNode::has_room_below(std::size_t limit) const {
    return phase_ == Phase::ready && connection_.available() &&
           std::max(connection_.outstanding(), guard_.held()) < limit;
}

bool RedisNode::available() const { return has_room_below(RedisClient::max_outstanding); }

bool RedisNode::watches_replicas() const {
    return setting_.endpoint.may_have_replicas && access_ != RedisAccess::discovery;
}

void RedisNode::send(std::vector<std::string> command, Done done) {
    // The margin lets work that was already accepted finish its later steps.
    if (!has_room_below(2 * RedisClient::max_outstanding)) return failed_.push_back(std::move(done));
    const bool confirms = access_ == RedisAccess::read_write || access_ == RedisAccess::durable_write;
    if (confirms && (replicas() != 0 || guard_.held() != 0))
        return guard_.send(std::move(command), std::move(done));
    connection_.send(std::move(command), std::move(done));
}

TimePoint RedisNode::poll(TimePoint now) {
    const bool fails = !failed_.empty() && now >= fail_at_;
    if (fails) {
        fail_at_ = now + pause_between_failures;
        for (const Done& done : std::exchange(failed_, {})) done(nullptr);
    }
    const auto connect_at = [this] {
        return phase_ == Phase::resting && !addresses_.empty() ? connect_at_ : never;
    };
    if (now >= connect_at()) connect();
    const bool checks_role = watches_replicas() && available();
    if (checks_role && role_check_.is_due(now)) ask_role();
    guard_.ask_for_confirmation(replicas());
    // A flush at the deadline reads first, which may run callbacks too.
    const bool overdue = now >= deadline_;
    deadline_ = connection_.flush(
        now, access_ == RedisAccess::discovery ? discovery_deadline : RedisClient::reply_deadline);
    if (phase_ == Phase::closed) {
        phase_ = Phase::resting;
        connect_at_ = now + back_off_;
        back_off_ = std::min(2 * back_off_, longest_back_off);
    }
    if (fails || overdue) return now;
    return std::min({deadline_, connect_at(), checks_role ? role_check_.next() : never,
                     failed_.empty() ? never : std::max(fail_at_, now)});
}

Failure RedisNode::failure() const {
    return Failure{fmt::format("cannot use Redis at {}: {}", name_, problem_.text)};
}

void RedisNode::connect() {
    phase_ = Phase::greeting;
    seen_replicas_ = 0;
    const RedisEndpoint& endpoint = addresses_[address_];
    connection_.open(endpoint);
    if (!connection_.available()) return;
    set_up_redis(connection_, endpoint, access_, [this](std::optional<RedisProblem> problem) {
        if (problem) return reject(std::move(*problem));
        watches_replicas() ? ask_role() : on_ready();
    });
}

void RedisNode::ask_role() {
    connection_.send({"ROLE"}, [this](const redisReply* reply) {
        if (reply == nullptr) return;
        // An access list may withhold it.
        const auto role = elements_of(*reply);
        const bool is_primary = role.empty() || text_of(*role[0]) == "master";
        if (!is_primary && setting_.endpoint.kind != RedisEndpoint::Kind::single)
            return reject({"it is not a primary."});
        if (is_primary && role.size() > 2) seen_replicas_ = std::max(seen_replicas_, role[2]->elements);
        if (phase_ == Phase::greeting) on_ready();
    });
}

void RedisNode::on_ready() {
    phase_ = Phase::ready;
    back_off_ = first_back_off;
    problem_.permanent = false;
    if (!std::exchange(logged_, {}).empty()) log::info("Redis at {} is back", name_);
}

void RedisNode::on_closed(const std::string& why, std::deque<Done> unanswered) {
    if (phase_ != Phase::ready || access_ == RedisAccess::discovery) {
        address_ = (address_ + 1) % std::max<std::size_t>(addresses_.size(), 1);
        ++failures_;
    }
    phase_ = Phase::closed;
    if (why != problem_.text) problem_ = {why};
    if (!setting_.is_starting && std::exchange(logged_, why) != why)
        log::warning("cannot use Redis at {}: {}", name_, why);
    // These were sent before any that have been refused since the link began to close.
    std::ranges::move(guard_.abandon(), std::back_inserter(unanswered));
    failed_.insert(failed_.begin(), std::make_move_iterator(unanswered.begin()),
                   std::make_move_iterator(unanswered.end()));
}

}  // namespace ringside
