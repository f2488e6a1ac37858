#include <gtest/gtest.h>

#include "bots/lossy_proxy.h"
#include "support/running_bots.h"

namespace ringside::test {
namespace {

/// The report of six bots in Big Challenge, once each has sent about ten moves through a proxy.
Json report_behind(LossyProxy::Rules rules) {
    const TestHost host;
    const LossyProxy proxy{host, std::move(rules)};
    RunningBots bots{{"--connect", proxy.endpoint(), "--mode", "free", "--players", "6", "--rate", "4"}};
    bots.await("sent", 60);
    return bots.finish();
}

void expect_loss(const Json& report) {
    EXPECT_GT(report["lost"], 0) << report;
    EXPECT_EQ(report["status"], 1);
}

TEST(BotsInAWorld, LoseNothingBehindAProxyThatDropsNothing) {
    const Json report = report_behind({});
    EXPECT_EQ(report["lost"], 0);
    EXPECT_EQ(report["status"], 0);
}

TEST(BotsInAWorld, NoticeThatEverySecondInputVanishes) {
    expect_loss(report_behind({.drops_input = [](unsigned index) { return index % 2 == 1; }}));
}

TEST(BotsInAWorld, NoticeThatTheLastInputsVanish) {
    expect_loss(report_behind({.drops_input = [](unsigned index) { return index >= 5; }}));
}

TEST(BotsInAWorld, NoticeThatRoomMessagesStop) {
    expect_loss(report_behind({.drops_room_messages = [](unsigned index) { return index >= 5; }}));
}

TEST(BotsInAWorld, NoticeARoomThatNeverSendsAnything) {
    const TestHost host;
    const LossyProxy proxy{host, {.drops_room_messages = [](unsigned /*index*/) { return true; }}};
    RunningBots bots{{"--connect", proxy.endpoint(), "--mode", "free", "--players", "3"}};
    bots.await("entered", 3);
    EXPECT_EQ(bots.finish()["lost"], 3);
}

TEST(BotsInAWorld, LoseNothingWhenTheRoomReplacesMovesAndProcessesAreKilled) {
    TestHost host;
    RunningBots bots{{"--connect", host.endpoint(), "--mode", "free", "--players", "10", "--rate", "30",
                      "--processes", "2"}};
    std::uint64_t sent = 0;
    for (const Address victim : {Address::room(0), Address::gate(0), Address::logic(0)}) {
        bots.await("sent", sent += 200);
        host.kill(victim);
    }
    bots.await("sent", sent + 400);
    const Json report = bots.finish();
    EXPECT_EQ(report["lost"], 0);
    EXPECT_EQ(report["disconnects"], 10);
}

}  // namespace
}  // namespace ringside::test
