#include "persist/redis_client.h"

#include <netdb.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/log.h"
#include "persist/redis_connection.h"

namespace ringside {
namespace {

constexpr Duration first_back_off = 10ms;
constexpr Duration longest_back_off = 250ms;
// Keeps a caller that answers each failure by sending again from spinning.
constexpr Duration pause_between_failures = 5ms;

std::string describe(const RedisEndpoint& endpoint) {
    if (!endpoint.unix_socket.empty()) return endpoint.unix_socket;
    return fmt::format("{}:{}", endpoint.host, endpoint.port);
}

/// The endpoint once for each address of its host.
std::vector<RedisEndpoint> resolve(const RedisEndpoint& endpoint) {
    if (!endpoint.unix_socket.empty()) return {endpoint};
    const addrinfo hints{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = ::getaddrinfo(endpoint.host.c_str(), nullptr, &hints, &found); error != 0) {
        throw Failure{fmt::format("cannot resolve the Redis host {}: {}. Correct it in redis.url.",
                                  endpoint.host, ::gai_strerror(error))};
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{found, ::freeaddrinfo};
    std::vector<RedisEndpoint> resolved;
    for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
        std::array<char, NI_MAXHOST> numeric{};
        ensure(::getnameinfo(address->ai_addr, address->ai_addrlen, numeric.data(), numeric.size(), nullptr,
                             0, NI_NUMERICHOST) == 0);
        resolved.emplace_back(endpoint).host = numeric.data();
    }
    return resolved;
}

}  // namespace

class RedisClient::State {
public:
    State(EventLoop& loop, const RedisEndpoint& endpoint, RedisAccess access)
        : loop_(loop),
          name_(describe(endpoint)),
          addresses_(resolve(endpoint)),
          access_(access),
          connection_(loop, [this](const std::string& why, std::deque<Done> unanswered) {
              on_closed(why, std::move(unanswered));
          }) {}

    [[nodiscard]] bool has_room_below(std::size_t limit) const {
        return phase_ == Phase::ready && connection_.available() && connection_.outstanding() < limit;
    }

    void send(std::vector<std::string> command, Done done) {
        // The margin lets work that was already accepted finish its later steps.
        if (has_room_below(2 * max_outstanding)) return connection_.send(std::move(command), std::move(done));
        failed_.push_back(std::move(done));
    }

    TimePoint poll(TimePoint now) {
        const bool fails = !failed_.empty() && now >= fail_at_;
        if (fails) {
            fail_at_ = now + pause_between_failures;
            for (const Done& done : std::exchange(failed_, {})) done(nullptr);
        }
        if (phase_ == Phase::resting && now >= connect_at_) connect();
        // A flush at the deadline reads first, which may run callbacks too.
        const bool overdue = now >= deadline_;
        deadline_ = connection_.flush(now, reply_deadline);
        if (phase_ == Phase::closed) {
            phase_ = Phase::resting;
            connect_at_ = now + back_off_;
            back_off_ = std::min(2 * back_off_, longest_back_off);
        }
        if (fails || overdue) return now;
        return std::min({deadline_, phase_ == Phase::resting ? connect_at_ : never,
                         failed_.empty() ? never : std::max(fail_at_, now)});
    }

    void wait_until_ready(Duration patience) {
        const TimePoint give_up = Clock::now() + patience;
        starting_ = true;
        for (TimePoint next = poll(Clock::now()); phase_ != Phase::ready; next = poll(Clock::now())) {
            if (problem_.permanent || Clock::now() >= give_up) break;
            loop_.turn(std::min(next, give_up));
        }
        starting_ = false;
        if (phase_ != Phase::ready) throw failure();
    }

    void try_once(Duration patience) {
        const TimePoint give_up = Clock::now() + patience;
        starting_ = true;
        // Each of the host's addresses gets its turn.
        const auto goes_on = [this] {
            return phase_ == Phase::greeting ||
                   (phase_ == Phase::resting && address_ != 0 && !problem_.permanent);
        };
        for (TimePoint next = poll(Clock::now()); goes_on() && Clock::now() < give_up;
             next = poll(Clock::now()))
            loop_.turn(std::min(next, give_up));
        starting_ = false;
        if (problem_.permanent) throw failure();
    }

private:
    [[nodiscard]] Failure failure() const {
        return Failure{fmt::format("cannot use Redis at {}: {}", name_, problem_.text)};
    }

    enum class Phase : std::uint8_t { resting, greeting, ready, closed };

    void connect() {
        phase_ = Phase::greeting;
        const RedisEndpoint& endpoint = addresses_[address_];
        connection_.open(endpoint);
        if (!connection_.available()) return;
        set_up_redis(connection_, endpoint, access_, [this](std::optional<RedisProblem> problem) {
            if (!problem) return on_ready();
            problem_ = std::move(*problem);
            connection_.close(problem_.text);
        });
    }

    void on_ready() {
        phase_ = Phase::ready;
        back_off_ = first_back_off;
        problem_.permanent = false;
        if (!std::exchange(logged_, {}).empty()) log::info("Redis at {} is back", name_);
    }

    void on_closed(const std::string& why, std::deque<Done> unanswered) {
        if (phase_ != Phase::ready) address_ = (address_ + 1) % addresses_.size();
        phase_ = Phase::closed;
        if (why != problem_.text) problem_ = {why};
        if (!starting_ && std::exchange(logged_, why) != why)
            log::warning("cannot use Redis at {}: {}", name_, why);
        // These were sent before any that have been refused since the link began to close.
        failed_.insert(failed_.begin(), std::make_move_iterator(unanswered.begin()),
                       std::make_move_iterator(unanswered.end()));
    }

    EventLoop& loop_;
    std::string name_;
    std::vector<RedisEndpoint> addresses_;
    std::size_t address_ = 0;
    RedisAccess access_;
    Phase phase_ = Phase::resting;
    TimePoint connect_at_;
    Duration back_off_ = first_back_off;
    TimePoint deadline_ = never;
    std::deque<Done> failed_;
    TimePoint fail_at_;
    RedisProblem problem_{"it has not answered yet. Check its load and the network."};
    /// The outage that the log already knows of.
    std::string logged_;
    bool starting_ = false;
    RedisConnection connection_;
};

RedisClient::RedisClient(EventLoop& loop, const RedisEndpoint& endpoint, RedisAccess access)
    : state_(std::make_unique<State>(loop, endpoint, access)) {}

RedisClient::~RedisClient() = default;

void RedisClient::send(std::vector<std::string> command, Done done) {
    state_->send(std::move(command), std::move(done));
}

bool RedisClient::available() const { return state_->has_room_below(max_outstanding); }

TimePoint RedisClient::poll(TimePoint now) { return state_->poll(now); }

void RedisClient::wait_until_ready(Duration patience) { state_->wait_until_ready(patience); }

void RedisClient::try_once(Duration patience) { state_->try_once(patience); }

}  // namespace ringside
