#pragma once

#include "base/error.h"
#include "persist/redis/client.h"
#include "persist/redis/reply.h"

namespace ringside {

/// For commands and threads that have no loop, and can wait.
class BlockingRedis {
public:
    /// Throws a Failure with the cause and the fix, unless Redis is soon ready.
    explicit BlockingRedis(const RedisEndpoint& endpoint, RedisAccess access = RedisAccess::read_write)
        : client_(loop_, endpoint, access) {
        client_.wait_until_ready(2s);
    }

    /// Returns what `read` makes of the reply. Throws a Failure if the outcome is unknown.
    template <class Read>
    auto ask(std::vector<std::string> command, Read read) {
        std::optional<std::invoke_result_t<Read, const redisReply&>> answer;
        bool is_answered = false;
        client_.send(std::move(command), [&](const redisReply* reply) {
            is_answered = true;
            if (succeeded(reply, "an operator's command")) answer = read(*reply);
        });
        for (TimePoint next = client_.poll(Clock::now()); !is_answered; next = client_.poll(Clock::now()))
            loop_.turn(next);
        if (!answer) throw Failure{"Redis did not confirm it; try again"};
        return std::move(*answer);
    }

private:
    EventLoop loop_{8};
    RedisClient client_;
};

}  // namespace ringside
