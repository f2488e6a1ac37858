#include "logic/logic.h"
#include "persist/redis_client.h"
#include "process/process.h"

namespace ringside {

void run_logic(const Launch& launch) {
    Process process{launch, Role::logic};
    RedisClient redis{process.loop(), launch.redis};
    Logic logic{process, launch.config, launch.catalog, redis};
    process.run(logic, {.flush = [&] { return redis.poll(process.now()); }});
}

}  // namespace ringside
