// The admin process fails, and other processes fail under it.
#include "support/steer.h"

namespace ringside::test {
namespace {

TEST(AdminRole, PlayGoesOnWhileItIsFrozenAndAfterItIsKilled) {
    TestHost host{scoring_host("timeouts.watchdog_s = 600")};
    host.freeze(Address::admin());
    TestPlayer ann{host, "ann"};
    const Json room = ann.play("paid")["room"];
    score(ann, 2, 2);

    host.kill(Address::admin());
    EXPECT_GT(host.pid(Address::admin()), 0);
    EXPECT_EQ(steer(host, {"rooms", "list"})["rooms"][0]["room"], room);
    score(ann, 3, 5);
    EXPECT_EQ(leave(ann)["coins"], 995);
}

TEST(AdminRole, AListOfRoomsNamesAFrozenMatchProcessAndIgnoresItsLateAnswer) {
    TestHost host{scoring_host("timeouts.watchdog_s = 600")};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    host.freeze(Address::match());
    expect_refusal(host, {"rooms", "list"}, "match process does not answer");
    host.thaw(Address::match());
    EXPECT_EQ(steer(host, {"rooms", "list"})["rooms"].size(), 1);
}

TEST(AdminRole, AListOfRoomsIsNotGivenBeforeANewMatchProcessHasHeardFromEveryRoomProcess) {
    TestHost host{scoring_host("timeouts.watchdog_s = 600")};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    host.freeze(Address::room(0));
    host.kill(Address::match());
    EXPECT_GT(host.pid(Address::match()), 0);
    expect_refusal(host, {"rooms", "list"}, "room-0 has not reported its rooms");
    host.thaw(Address::room(0));
    EXPECT_EQ(steer(host, {"rooms", "list"})["rooms"].size(), 1);
}

TEST(AdminRole, KeepsOneConnectionToRedisAndOpensItAgainAfterARestart) {
    TestHost host;
    const TestPlayer ann{host, "ann"};
    const Arguments show{"player", "show", "--id", ann.id.dump()};
    const auto connections_so_far = [&] { return host.redis({"CLIENT", "ID"}).get<int>(); };
    constexpr int commands = 10;
    const int before = connections_so_far();
    for (int count = 0; count < commands; ++count) steer(host, show);
    EXPECT_LT(connections_so_far() - before, commands);

    const Address redis = Address::of(Role::redis, 0);
    host.kill(redis);
    EXPECT_GT(host.pid(redis), 0);
    EXPECT_TRUE(eventually([&] { return try_to_steer(host, show).status == 0; }));
    EXPECT_EQ(host.process(Address::admin())["restarts"], 0);
}

TEST(AdminRole, ShowsAndErasesAPlayerWhoseRecordIsDamaged) {
    const TestHost host;
    const std::string id = TestPlayer{host, "ann"}.id.dump();
    host.redis({"HSET", "rs:{" + id + "}:player", "rating", "high"});
    const Json shown = steer(host, {"player", "show", "--id", id});
    EXPECT_EQ(shown["coins"], 1000);
    EXPECT_EQ(shown["logins"], Json::array({"device"}));
    steer(host, {"player", "erase", "--id", id, "--yes"});
    EXPECT_TRUE(host.redis({"KEYS", "rs:device:*"}).empty());
}

}  // namespace
}  // namespace ringside::test
