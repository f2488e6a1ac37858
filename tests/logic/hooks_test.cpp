// A lobby's hook fails, in each way that it can.
#include <csignal>

#include "support/duel.h"

namespace ringside::test {
namespace {

using testing::ContainsRegex;

struct HookFault {
    std::string name;
    /// What makes the release `faulty` fail like this.
    int gems = 0;
    bool ends_process = false;

    friend std::ostream& operator<<(std::ostream& out, const HookFault& fault) { return out << fault.name; }
};

class FaultyHook : public testing::TestWithParam<HookFault> {
protected:
    FaultyHook() { host.allow_restarts(GetParam().ends_process ? 1 : 0); }

    TestHost host{duel_host("faulty")};
    TestPlayer ann{host, "ann"};
};

TEST_P(FaultyHook, FailsThatRequestAloneAndOnce) {
    buy_gems(ann, 20);
    for (int attempt = 0; attempt < 2; ++attempt) {
        ann.send({{"op", "call"}, {"game", "duel"}, {"type", GetParam().gems}});
        expect_error(ann, GetParam().name == "GrowsTooLarge" ? "bad_input" : "internal");
    }
    EXPECT_EQ(buy_gems(ann, 10), 30);
    if (GetParam().name != "GrowsTooLarge") {
        EXPECT_THAT(host.log(), ContainsRegex("on_request of the game duel [^\n]*player.?" + ann.id.dump()));
    }
}

TEST_P(FaultyHook, PaysTheRewardAndKeepsTheLootForAFixedBinary) {
    ann.play("long");
    score_points(ann, GetParam().gems);
    EXPECT_EQ(leave(ann)["coins"], 1090 + GetParam().gems);
    expect_error(ann, "changes_kept");
    EXPECT_THAT(host.log(), ContainsRegex("on_result of the game duel [^\n]*player.?" + ann.id.dump()));

    // Neither a later match nor a restart on the same binary tries them again.
    ann.play("long");
    score_points(ann, 10);
    leave(ann);
    ann.process().signal(SIGKILL);
    host.restart();
    EXPECT_EQ(host.audit()["kept_changes"], 1);
    EXPECT_EQ(saved_data(host, ann)["gems"], 10);

    steer(host, upgrade_to("added"));
    EXPECT_TRUE(eventually([&] { return host.audit()["kept_changes"] == 0; }));
    const Json saved = saved_data(host, ann);
    EXPECT_EQ(saved["gems"], 10 + GetParam().gems);
    EXPECT_EQ(saved["trophies"], 2);
}

INSTANTIATE_TEST_SUITE_P(Each, FaultyHook,
                         testing::Values(HookFault{"Throws", 1}, HookFault{"GrowsTooLarge", 2},
                                         HookFault{"Crashes", 3, true}, HookFault{"Loops", 4, true},
                                         HookFault{"Blocks", 5, true}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace ringside::test
