#pragma once

#include <functional>

#include "persist/redis/link.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"
#include "service/service.h"

namespace ringside {

/// Notices that Redis has lost writes, as when a backup is restored under a running host. It raises this
/// process's own counter in Redis once a second, and checks that the counter has risen.
class LossDetector {
public:
    LossDetector(const Runtime& runtime, RedisLink& link, std::function<void()> on_loss)
        : link_(link),
          key_(layout::pulse_key(runtime.host_id(), runtime.self().index)),
          on_loss_(std::move(on_loss)) {}

    /// Call this only while players are in memory, so that an idle host writes nothing.
    void advance(TimePoint now) {
        if (!link_.available() || !pulse_.is_due(now)) return;
        link_.send({"FCALL", library::function("pulse"), "1", key_, key_life_ms},
                   [this](const redisReply* reply) {
                       if (!succeeded(reply, "to check for lost data")) return;
                       const bool has_risen = reply->integer > count_;
                       count_ = reply->integer;
                       if (!has_risen) on_loss_();
                   });
    }

    /// For when no player is in memory. The counter may expire before the next check.
    void rest() { count_ = 0; }

private:
    static constexpr const char* key_life_ms = "3600000";

    RedisLink& link_;
    std::string key_;
    std::function<void()> on_loss_;
    Every pulse_{1s};
    long long count_ = 0;
};

}  // namespace ringside
