#include "persist/redis/addresses.h"

#include <netdb.h>

#include <algorithm>
#include <array>

#include "base/background.h"
#include "base/error.h"

namespace ringside {
namespace {

// The lookup's thread does not wake the loop, which may be gone by the time that the answer comes.
constexpr Duration answer_check_period = 2ms;

}  // namespace

ServerAddresses::ServerAddresses(const std::vector<RedisEndpoint::Server>& servers) {
    for (const RedisEndpoint::Server& server : servers) {
        Name& name = names_.emplace_back(Name{.server = server});
        Answer itself = resolve(server.host, AI_NUMERICHOST);
        name.is_numeric = itself.has_value();
        if (name.is_numeric) adopt(name, std::move(itself), {});
    }
}

TimePoint ServerAddresses::refresh(TimePoint now, Duration max_age) {
    TimePoint due = never;
    for (Name& name : names_) {
        if (name.is_numeric) continue;
        if (name.lookup.valid() && name.lookup.wait_for(0s) == std::future_status::ready)
            adopt(name, name.lookup.get(), now);
        const TimePoint stale_at = name.answered_at ? *name.answered_at + max_age : now;
        if (!name.lookup.valid() && now >= stale_at) name.lookup = start_lookup(name.server.host);
        due = std::min(due, name.lookup.valid() ? now + answer_check_period : stale_at);
    }
    return due;
}

bool ServerAddresses::awaits_first_answer() const {
    return std::ranges::any_of(names_, [](const Name& name) { return !name.answered_at; });
}

ServerAddresses::Answer ServerAddresses::resolve(const std::string& host, int flags) {
    const addrinfo hints{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = ::getaddrinfo(host.c_str(), nullptr, &hints, &found); error != 0)
        return tl::unexpected<std::string>{::gai_strerror(error)};
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{found, ::freeaddrinfo};
    std::vector<std::string> addresses;
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
        std::array<char, NI_MAXHOST> numeric{};
        ensure(::getnameinfo(address->ai_addr, address->ai_addrlen, numeric.data(), numeric.size(), nullptr,
                             0, NI_NUMERICHOST) == 0);
        addresses.emplace_back(numeric.data());
    }
    return addresses;
}

std::future<ServerAddresses::Answer> ServerAddresses::start_lookup(const std::string& host) try {
    std::packaged_task<Answer()> lookup{[host] { return resolve(host, 0); }};
    std::future<Answer> answer = lookup.get_future();
    // A lookup cannot be cancelled. In a WorkQueue, a hung lookup would hold up other names and the exit.
    start_in_background(std::move(lookup)).detach();
    return answer;
} catch (const std::system_error& no_thread) {
    std::promise<Answer> failure;
    failure.set_value(tl::unexpected<std::string>{no_thread.what()});
    return failure.get_future();
}

void ServerAddresses::adopt(Name& name, Answer answer, TimePoint now) {
    name.answered_at = now;
    if (!answer) {
        error_ = std::move(answer.error());
        return;
    }
    name.addresses = std::move(*answer);
    all_.clear();
    for (const Name& each : names_) {
        for (const std::string& numeric : each.addresses) all_.push_back({each.server, numeric});
    }
}

}  // namespace ringside
