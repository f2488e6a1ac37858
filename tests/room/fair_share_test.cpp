#include "room/fair_share.h"

#include <gtest/gtest.h>

#include "room/replay/still_runtime.h"

namespace ringside {
namespace {

TEST(FairShare, LoudRoomsShareOneRateWhileAQuietRoomNeverWaits) {
    constexpr std::uint64_t loud_bytes = std::uint64_t{4} << 20;
    StillRuntime runtime;
    FairShare shares{runtime, 1};
    std::array<FairShare::Account, 3> loud{};
    FairShare::Account quiet;
    std::uint64_t sent = 0;
    for (int millis = 0; millis < 10'000; ++millis) {
        runtime.time += 1ms;
        for (FairShare::Account& room : loud) {
            for (; shares.may_send(room); sent += loud_bytes) shares.charge(room, loud_bytes);
        }
        ASSERT_TRUE(shares.may_send(quiet));
        shares.charge(quiet, 1000);
    }
    const double allowed =
        10.0 * (FairShare::shared_bytes_per_second_per_gate + 3 * FairShare::own_bytes_per_second);
    EXPECT_NEAR(static_cast<double>(sent) / allowed, 1, 0.03);
}

}  // namespace
}  // namespace ringside
