#include "persist/redis/survey.h"

#include <algorithm>
#include <memory>

#include "persist/redis/access_list.h"
#include "persist/redis/durability.h"

namespace ringside {
namespace {

/// The answers that come before the one to ROLE.
struct Findings {
    std::optional<RedisProblem> withheld;
    /// The value of `replicated_key`.
    std::string noted_id;
    /// Both are empty when INFO is withheld.
    std::string replication_id;
    std::string id_before_promotion;
};

std::optional<RedisProblem> judge_role(const redisReply& role) {
    if (role.type == REDIS_REPLY_ERROR)
        return recognise(text_of(role)).value_or(access_problem("it withholds ROLE."));
    if (role.elements > 2 && text_of(*role.element[0]) == "master") return std::nullopt;
    return RedisProblem{
        "it is a read-only replica, not a primary. Wait for the failover, or correct redis.url.", false,
        RedisState::read_only};
}

std::size_t online_replicas(const redisReply& role) {
    // A backup tool also copies the data as a replica does, but it has no port and cannot be promoted.
    return std::ranges::count_if(elements_of(*role.element[2]), [](const redisReply* replica) {
        return replica->elements > 1 && text_of(*replica->element[1]) != "0";
    });
}

/// Returns how many replicas must confirm a write.
std::size_t remember_replicas(RedisLink& link, const Findings& found, std::size_t online) {
    // The next survey tries again if one of these writes fails.
    const auto ignore = [](const redisReply*) {};
    if (online > 0) {
        const std::string id = found.replication_id.empty() ? "unknown" : found.replication_id;
        if (found.noted_id != id) link.send({"SET", replicated_key, id}, ignore);
        return online;
    }
    if (found.noted_id.empty()) return 0;
    if (found.noted_id != found.id_before_promotion) return 1;
    // This server is the replica that was noted. Whoever promoted it has retired the old primary.
    link.send({"DEL", replicated_key}, ignore);
    return 0;
}

}  // namespace

void survey_server(RedisLink& link, RedisEndpoint::Kind kind, RedisAccess access,
                   std::function<void(const Survey&)> done) {
    const auto found = std::make_shared<Findings>();
    const auto ask = [&link](std::vector<std::string> command, auto take) {
        link.send(std::move(command), [take](const redisReply* reply) {
            if (reply != nullptr) take(*reply);
        });
    };
    if (access != RedisAccess::read_only)
        ask(access_query(kind), [found](const redisReply& reply) { found->withheld = judge_access(reply); });
    const bool remembers = kind == RedisEndpoint::Kind::single && awaits_replicas(access);
    if (remembers) {
        ask({"GET", replicated_key}, [found](const redisReply& reply) { found->noted_id = text_of(reply); });
        ask({"INFO", "replication"}, [found](const redisReply& info) {
            found->replication_id = info_field(text_of(info), "master_replid");
            found->id_before_promotion = info_field(text_of(info), "master_replid2");
        });
    }
    ask({"ROLE"}, [&link, found, remembers, done = std::move(done)](const redisReply& role) {
        Survey survey{.wrong_role = judge_role(role), .withheld = found->withheld};
        if (!survey.wrong_role) {
            const std::size_t online = online_replicas(role);
            survey.replicas = remembers ? remember_replicas(link, *found, online) : online;
        }
        done(survey);
    });
}

}  // namespace ringside
