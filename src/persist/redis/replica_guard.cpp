#include "persist/redis/replica_guard.h"

#include <cstdlib>
#include <utility>

#include "base/error.h"
#include "persist/redis/reply.h"
#include "persist/redis/survey.h"

namespace ringside {
namespace {

/// Well within the connection's own deadline.
constexpr const char* longest_wait_ms = "1000";

/// hiredis frees a reply when its callback returns, so this moves the contents out and leaves a nil.
std::shared_ptr<redisReply> keep_reply(const redisReply& reply) {
    auto* kept = static_cast<redisReply*>(std::malloc(sizeof reply));
    ensure(kept != nullptr);
    *kept = std::exchange(const_cast<redisReply&>(reply), redisReply{.type = REDIS_REPLY_NIL});
    return {kept, freeReplyObject};
}

std::string how_to_retire_a_replica(RedisEndpoint::Kind kind) {
    if (kind == RedisEndpoint::Kind::sentinel) return "send SENTINEL RESET NAME to each Sentinel.";
    if (kind == RedisEndpoint::Kind::cluster) return "send CLUSTER FORGET NODE-ID to each node.";
    return std::string{"send DEL "} + replicated_key + " to the primary.";
}

}  // namespace

std::size_t replicas_to_await(const std::vector<KnownReplica>& replicas) {
    std::size_t working = 0;
    unsigned best_working = KnownReplica::never_promoted;
    unsigned best = KnownReplica::never_promoted;
    for (const KnownReplica& replica : replicas) {
        best = std::min(best, replica.rank);
        if (!replica.is_working) continue;
        ++working;
        best_working = std::min(best_working, replica.rank);
    }
    return best < best_working ? working + 1 : working;
}

void ReplicaGuard::send(std::vector<std::string> command, RedisLink::Done done) {
    held_.push_back({std::move(done), nullptr});
    connection_.send(std::move(command), [this](const redisReply* reply) {
        if (reply != nullptr) held_[answered_++].reply = keep_reply(*reply);
    });
}

void ReplicaGuard::ask_for_confirmation(std::size_t replicas) {
    if (covered_ != 0 || held_.empty() || !connection_.available()) return;
    covered_ = held_.size();
    connection_.send({"WAIT", std::to_string(replicas), longest_wait_ms},
                     [this, replicas](const redisReply* reply) {
                         if (reply != nullptr) on_wait(*reply, replicas);
                     });
}

void ReplicaGuard::on_wait(const redisReply& confirmations, std::size_t replicas) {
    if (confirmations.type == REDIS_REPLY_ERROR) {
        const RedisProblem other{"it refused WAIT. It must be a primary, and have that command."};
        return connection_.close(recognise(text_of(confirmations)).value_or(other));
    }
    if (std::cmp_less(confirmations.integer, replicas)) {
        return connection_.close(
            {"a replica does not confirm its writes, so a failover could lose them. Start the replica, or "
             "wait "
             "for the failover. If the replica is gone for good, " +
                 how_to_retire_a_replica(kind_),
             false, RedisState::unconfirmed});
    }
    for (; covered_ > 0; --covered_, --answered_) {
        const Held oldest = std::move(held_.front());
        held_.pop_front();
        oldest.done(oldest.reply.get());
    }
}

std::deque<RedisLink::Done> ReplicaGuard::abandon() {
    std::deque<RedisLink::Done> unknown;
    for (Held& each : std::exchange(held_, {})) unknown.push_back(std::move(each.done));
    answered_ = covered_ = 0;
    return unknown;
}

}  // namespace ringside
