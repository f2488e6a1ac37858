#include "logic/logic.h"
#include "persist/redis/client.h"
#include "persist/redis/timed_link.h"
#include "process/process.h"

namespace ringside {

void run_logic(const Launch& launch) {
    Process process{launch, Role::logic};
    RedisClient redis{process.loop(), launch.redis};
    redis.show_state_in(process.gauges().redis_state);
    TimedLink timed{redis, process.gauges().redis_time};
    Logic logic{process, launch.config, launch.catalog, timed};
    process.run(logic, {.flush = [&] { return redis.poll(process.now()); }});
}

}  // namespace ringside
