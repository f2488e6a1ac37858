#include <gtest/gtest.h>

#include "persist/stores.h"

namespace ringside::test {
namespace {

TEST(LoginOrder, ALoginThatWasOvertakenLeavesTheLaterSessionAloneUnlessTheClockWasSetBack) {
    const TestRedis redis;
    Stores stores{redis.endpoint()};
    const Identity later = stores.log_in();
    stores.login_time -= 2s;
    EXPECT_FALSE(stores.try_log_in().has_value());
    EXPECT_EQ(stores.load(later.player).session, later.session);

    stores.login_time -= 1h;
    EXPECT_GT(stores.log_in().session, later.session);
}

}  // namespace
}  // namespace ringside::test
