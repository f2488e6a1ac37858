// An operator reads saved data and state, and changes a field.
#include "support/duel.h"

namespace ringside::test {
namespace {

using testing::HasSubstr;

Arguments set_field(const TestPlayer& player, const std::string& field, const std::string& value) {
    return {"player", "set", "--id", player.id.dump(), "--game", "duel", "--field", field, "--value", value};
}

TEST(PlayerSet, ChangesOneFieldUnderAPlayerWhoIsOnlineAndIsLogged) {
    const TestHost host{duel_host("first")};
    TestPlayer ann{host, "ann"};
    steer(host, set_field(ann, "notes", R"("from \"support\"")"));
    EXPECT_EQ(buy_gems(ann, 5), 5);
    EXPECT_EQ(steer(host, set_field(ann, "gems", "500"))["before"], 5);
    EXPECT_TRUE(eventually([&] { return buy_gems(ann) == 500; }));
    EXPECT_EQ(buy_gems(ann, 1), 501);

    EXPECT_EQ(steer(host, {"player", "export", "--id", ann.id.dump()})["saved"]["duel"],
              Json({{"gems", 501}, {"trophies", 0}, {"notes", "from \"support\""}}));
    EXPECT_THAT(host.log(), HasSubstr("the operator set gems of duel from 5 to 500"));
    expect_refusal(host, set_field(ann, "gems", "-1"), "does not fit the type u32");
    expect_refusal(host, set_field(ann, "germs", "1"), "germs");
}

TEST(PlayerSet, IsNotOverwrittenByALogicThatHasNotHeardOfIt) {
    const TestHost host{duel_host("first")};
    TestPlayer ann{host, "ann"};
    buy_gems(ann, 5);
    const std::string key = "rs:{" + ann.id.dump() + "}:player";
    // This is all that logic would see of an edit whose news was lost.
    host.redis({"HDEL", key, "data:duel"});
    host.redis({"HSET", key, "edits", "1"});
    EXPECT_EQ(buy_gems(ann, 1), 1);
}

TEST(MatchState, IsShownLiveAndFromAReplayAcrossAnUpgrade) {
    TestHost host{duel_host("first", "replays.enabled = true")};
    TestPlayer ann{host, "ann"};
    buy_gems(ann, 5);
    const std::string room = ann.play("long")["room"];
    score_points(ann, 2);
    const Json shown = steer(host, {"rooms", "show", room});
    EXPECT_EQ(shown["state"]["points"], Json({{"0", 2}}));
    EXPECT_EQ(shown["players"][0]["saved"]["gems"], 5);
    expect_refusal(host, {"rooms", "show", "abc"}, "there is no room abc");

    steer(host, upgrade_to("swapped"));
    score_points(ann);
    leave(ann);
    host.stop();
    const Outcome replayed =
        run_program({release("swapped"), "replay", host.directory() / "replays" / (room + ".replay"),
                     "--state", "--json"});
    EXPECT_EQ(replayed.status, 0) << replayed.errors;
    const Json report = Json::parse(replayed.output);
    EXPECT_EQ(report["state"]["points"], Json({{"0", 3}}));
    EXPECT_EQ(report["state"]["bonus"], 100);
}

}  // namespace
}  // namespace ringside::test
