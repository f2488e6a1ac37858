#include "persist/redis/reply.h"

#include "base/log.h"

namespace ringside {

bool succeeded(const redisReply* reply, std::string_view what) {
    if (reply == nullptr) return false;
    if (reply->type != REDIS_REPLY_ERROR) return true;
    log::warning("Redis refused {}: {}", what, text_of(*reply));
    return false;
}

}  // namespace ringside
