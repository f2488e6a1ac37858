#pragma once

#include <utility>

#include "persist/redis/link.h"
#include "service/gauges.h"

namespace ringside {

/// Times a link's commands, one at a time, so that a burst costs no more.
class TimedLink final : public RedisLink {
public:
    TimedLink(RedisLink& link, TimeHistogram& times) : link_(link), times_(times) {}

    void send(std::vector<std::string> command, Done done) override {
        if (std::exchange(is_timing_, true)) return link_.send(std::move(command), std::move(done));
        link_.send(std::move(command),
                   [this, sent_at = Clock::now(), done = std::move(done)](const redisReply* reply) {
                       is_timing_ = false;
                       times_.observe(Clock::now() - sent_at);
                       done(reply);
                   });
    }
    [[nodiscard]] bool available() const override { return link_.available(); }

private:
    RedisLink& link_;
    TimeHistogram& times_;
    bool is_timing_ = false;
};

}  // namespace ringside
