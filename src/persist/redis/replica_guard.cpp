#include "persist/redis/replica_guard.h"

#include <cstdlib>
#include <utility>

#include "base/error.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

/// Well within the connection's own deadline.
constexpr const char* longest_wait_ms = "1000";

/// hiredis frees a reply when its callback returns, so this takes the contents and leaves it a nil.
std::shared_ptr<redisReply> keep_reply(const redisReply& reply) {
    auto* kept = static_cast<redisReply*>(std::malloc(sizeof reply));
    ensure(kept != nullptr);
    *kept = std::exchange(const_cast<redisReply&>(reply), redisReply{.type = REDIS_REPLY_NIL});
    return {kept, freeReplyObject};
}

}  // namespace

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
    if (confirmations.type == REDIS_REPLY_ERROR)
        return connection_.close("it refused WAIT. It must be a primary, and allow this user that command.");
    if (std::cmp_less(confirmations.integer, replicas))
        return connection_.close(
            "a replica does not confirm its writes. Check its replicas, or wait for the failover.");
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
