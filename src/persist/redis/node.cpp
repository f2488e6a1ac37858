#include "persist/redis/node.h"

#include <algorithm>
#include <utility>

#include "base/log.h"
#include "persist/redis/client.h"
#include "persist/redis/credentials.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

constexpr Duration first_back_off = 10ms;
constexpr Duration longest_back_off = 250ms;
// Without this pause, a caller that sends again after each failure would spin.
constexpr Duration pause_between_failures = 5ms;
// This is short, because another Sentinel or Cluster node can be asked instead.
constexpr Duration discovery_deadline = 500ms;
constexpr Duration check_period = 1s;
// A name may move while the old server still answers, so it is also looked up while all is well.
constexpr Duration lookup_period = 3s;
constexpr Duration lookup_period_in_trouble = 500ms;

}  // namespace

RedisNode::RedisNode(const RedisSetting& setting, RedisAccess access)
    : setting_(setting),
      access_(access),
      name_(setting.endpoint.unix_socket),
      back_off_(first_back_off),
      connection_(setting.loop, [this](RedisProblem why, std::deque<Done> unanswered) {
          on_closed(std::move(why), std::move(unanswered));
      }) {}

void RedisNode::aim_at(const std::vector<RedisEndpoint::Server>& servers) {
    if (servers == servers_) return;
    connection_.close({"it is no longer the primary."});
    servers_ = servers;
    addresses_ = ServerAddresses{servers};
    name_.clear();
    for (const RedisEndpoint::Server& server : servers)
        name_ += fmt::format("{}{}:{}", name_.empty() ? "" : ",", server.host, server.port);
    failures_ = 0;
    retry_at_ = {};
}

void RedisNode::reject(RedisProblem problem) {
    phase_ = Phase::greeting;
    connection_.close(std::move(problem));
}

bool RedisNode::has_room_below(std::size_t limit) const {
    return phase_ == Phase::ready && connection_.available() &&
           std::max(connection_.outstanding(), guard_.held()) < limit;
}

bool RedisNode::available() const { return has_room_below(RedisClient::max_outstanding); }

bool RedisNode::is_on_first_round() const {
    return addresses_.awaits_first_answer() || failures_ < std::max<std::size_t>(addresses_.all().size(), 1);
}

bool RedisNode::is_checked() const {
    return access_ != RedisAccess::discovery &&
           (setting_.endpoint.may_have_replicas || setting_.shown_state != nullptr);
}

std::size_t RedisNode::replicas() const {
    return awaits_replicas(access_) ? std::max(expected_replicas_, seen_replicas_) : 0;
}

TimePoint RedisNode::connect_at() const {
    const bool has_server = is_local() || !servers_.empty();
    const bool awaits_address = addresses_.all().empty() && addresses_.awaits_first_answer();
    return phase_ == Phase::resting && has_server && !awaits_address ? retry_at_ : never;
}

void RedisNode::send(std::vector<std::string> command, Done done) {
    // The margin lets work that was already accepted finish its later steps.
    if (!has_room_below(2 * RedisClient::max_outstanding)) return failed_.push_back(std::move(done));
    if (replicas() != 0 || guard_.held() != 0) return guard_.send(std::move(command), std::move(done));
    connection_.send(std::move(command), std::move(done));
}

TimePoint RedisNode::poll(TimePoint now) {
    const bool fails = !failed_.empty() && now >= fail_at_;
    if (fails) {
        fail_at_ = now + pause_between_failures;
        for (const Done& done : std::exchange(failed_, {})) done(nullptr);
    }
    const TimePoint lookup_at = follow_name(now);
    if (now >= connect_at()) {
        check_at_ = now + check_period;
        connect();
    }
    const bool checks = is_checked() && available();
    if (checks && now >= check_at_) {
        check_at_ = now + check_period;
        check();
    }
    guard_.ask_for_confirmation(replicas());
    // A flush at the deadline reads first, which may run callbacks too.
    const bool overdue = now >= deadline_;
    deadline_ = connection_.flush(
        now, access_ == RedisAccess::discovery ? discovery_deadline : RedisClient::reply_deadline);
    if (phase_ == Phase::closed) {
        phase_ = Phase::resting;
        retry_at_ = now + back_off_;
        back_off_ = std::min(2 * back_off_, longest_back_off);
    }
    if (fails || overdue) return now;
    return std::min({deadline_, lookup_at, connect_at(), checks ? check_at_ : never,
                     failed_.empty() ? never : std::max(fail_at_, now)});
}

Failure RedisNode::failure() const {
    return Failure{fmt::format("cannot use Redis at {}: {}", name_, problem_.text)};
}

TimePoint RedisNode::follow_name(TimePoint now) {
    if (is_local()) return never;
    const TimePoint due =
        addresses_.refresh(now, is_fault(state_) ? lookup_period_in_trouble : lookup_period);
    if (connection_.available() && std::ranges::count(addresses_.all(), address_) == 0)
        connection_.close({"its name has moved to another address."});
    return due;
}

void RedisNode::connect() try {
    phase_ = Phase::greeting;
    seen_replicas_ = 0;
    if (!is_local()) {
        const std::vector<ServerAddress>& all = addresses_.all();
        if (all.empty()) {
            throw Failure{fmt::format("cannot resolve its name ({}). Check the name server, and redis.url.",
                                      addresses_.error())};
        }
        address_ = all[failures_ % all.size()];
    }
    RedisEndpoint endpoint = setting_.endpoint;
    // Reading the file for each connection lets the operator change the password without a restart.
    if (!endpoint.password_file.empty()) endpoint.password = read_redis_password(endpoint.password_file);
    connection_.open(endpoint, address_);
    set_up_redis(connection_, endpoint, access_, [this](std::optional<RedisProblem> problem) {
        if (problem) return reject(std::move(*problem));
        if (is_checked()) return check();
        on_ready();
        report(std::nullopt);
    });
} catch (const Failure& failure) {
    on_closed({failure.what()}, {});
}

void RedisNode::check() {
    if (!setting_.endpoint.may_have_replicas) return on_survey({});
    survey_server(connection_, setting_.endpoint.kind, access_,
                  [this](const Survey& survey) { on_survey(survey); });
}

void RedisNode::on_survey(const Survey& survey) {
    // When a command is withheld, a running host carries on without it, but a new host does not start.
    if (survey.withheld && access_ == RedisAccess::durable_write) return reject(*survey.withheld);
    // An operator may point the audit at a replica, to spare the primary.
    const bool any_role_will_do =
        access_ == RedisAccess::read_only && setting_.endpoint.kind == RedisEndpoint::Kind::single;
    // Connecting again also finds the new primary behind a proxy, whose address never changes.
    if (survey.wrong_role && !any_role_will_do) return reject(*survey.wrong_role);
    seen_replicas_ = std::max(seen_replicas_, survey.replicas);
    on_ready();
    if (access_ == RedisAccess::read_only) return report(std::nullopt);
    probe_writes(survey.withheld);
}

void RedisNode::probe_writes(std::optional<RedisProblem> withheld) {
    // With XX this writes nothing, but Redis refuses it whenever it would refuse a write. Replicas need a
    // real write to confirm. That write also makes WAIT cover what an earlier connection left unconfirmed:
    // from Redis 7.2 on, WAIT covers only the writes up to this connection's own last one.
    std::vector<std::string> probe{"SET", probe_key_, "1", "PX", "1"};
    if (replicas() == 0) probe.emplace_back("XX");
    send(std::move(probe), [this, withheld = std::move(withheld)](const redisReply* reply) {
        if (reply == nullptr) return;
        const auto refusal = reply->type == REDIS_REPLY_ERROR ? recognise(text_of(*reply)) : std::nullopt;
        report(refusal ? refusal : withheld);
    });
}

void RedisNode::on_ready() {
    phase_ = Phase::ready;
    back_off_ = first_back_off;
    problem_.permanent = false;
}

void RedisNode::on_closed(RedisProblem why, std::deque<Done> unanswered) {
    if (phase_ != Phase::ready || access_ == RedisAccess::discovery) ++failures_;
    phase_ = Phase::closed;
    problem_ = std::move(why);
    report(problem_);
    // The unanswered commands fail first, because they were sent before any that are already in `failed_`.
    std::ranges::move(guard_.abandon(), std::back_inserter(unanswered));
    failed_.insert(failed_.begin(), std::make_move_iterator(unanswered.begin()),
                   std::make_move_iterator(unanswered.end()));
}

void RedisNode::report(const std::optional<RedisProblem>& problem) {
    state_ = problem ? problem->state : RedisState::ready;
    if (!problem) {
        if (!logged_.empty()) log::info("Redis at {} is back", name_);
        logged_.clear();
    } else if (!setting_.is_starting && logged_ != problem->text) {
        logged_ = problem->text;
        log::warning("cannot use Redis at {}: {}", name_, problem->text);
    }
}

}  // namespace ringside
