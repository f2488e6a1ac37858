#include "process/overload.h"

#include <gtest/gtest.h>

namespace ringside {
namespace {

void run_turns(OverloadMeter& meter, Duration total, Duration each, Duration late) {
    for (; total > 0s; total -= each) meter.note_turn(each, late);
}

TEST(Overload, ALoopThatStaysLateIsOverloadedUntilItHasCaughtUp) {
    OverloadMeter meter;
    run_turns(meter, 400ms, 2ms, 80ms);
    EXPECT_FALSE(meter.is_overloaded());
    run_turns(meter, 1min, 2ms, 80ms);
    EXPECT_TRUE(meter.is_overloaded());
    run_turns(meter, 600ms, 2ms, 1ms);
    EXPECT_FALSE(meter.is_overloaded());
}

TEST(Overload, AFreezeOrAnIdleLoopThatWakesLateIsNoOverload) {
    OverloadMeter meter;
    meter.note_turn(9s, 9s);
    EXPECT_FALSE(meter.is_overloaded());
    run_turns(meter, 1min, 570ms, 70ms);
    EXPECT_FALSE(meter.is_overloaded());
}

}  // namespace
}  // namespace ringside
