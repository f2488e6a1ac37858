#pragma once

#include <utility>

#include "persist/redis/link.h"
#include "service/gauges.h"

namespace ringside {

/// Measures the latency of a link. It times only one command at once, so a burst adds no extra cost.
class TimedLink final : public RedisLink {
public:
    TimedLink(RedisLink& link, TimeHistogram& times) : link_(link), times_(times) {}

    void send(std::vector<std::string> command, Done done) override {
        if (is_timing_) return link_.send(std::move(command), std::move(done));
        is_timing_ = true;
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
