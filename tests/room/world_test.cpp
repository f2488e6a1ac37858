// Big Challenge and its shop, against real processes.
#include <fstream>

#include "support/play.h"

namespace ringside::test {
namespace {

/// 20 by 10 cells, with a wall that a player can pass only below.
constexpr const char* yard =
    "type octile\r\nheight 10\r\nwidth 20\r\nmap\r\n"
    ".........@......@...\r\n.........@......@...\r\n.........@......@@@@\r\n.........@..........\r\n........"
    "............\r\n"
    ".........@..........\r\n.........@..........\r\n.........@..........\r\n....................\r\n........"
    "............\r\n";

struct Yard : testing::Test {
    TempDirectory folder;
    std::filesystem::path map = folder.write("yard.map", yard);
    TestHost host{
        {.config =
             "timeouts.shutdown_s = 0\n[modes.free]\nfee = 10\nspeed = 100\nsettings.pickups = 0\nmap = '" +
             map.string() + "'",
         .flags = {"--rooms", "2"}}};
};

void move(TestClient& client, int x, int y) { client.send({{"op", "move"}, {"x", x}, {"y", y}}); }

Json call(TestClient& client, const std::string& name) {
    client.send({{"op", "call"}, {"name", name}});
    return client.expect("answer");
}

Json where(TestClient& client, const Json& player) {
    client.send({{"op", "where"}, {"player", player}});
    return client.expect("position");
}

TEST_F(Yard, AViewerFollowsAWalkAroundAWallToTheNearestCellThatCanBeReached) {
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    const Json seat = ann.play("free");
    bob.play("free");
    bob.expect("appeared", {{"player", ann.id}, {"x", seat["x"]}, {"y", seat["y"]}});
    move(ann, 0, 0);
    bob.expect("moved", {{"player", ann.id}, {"x", 0}, {"y", 0}});
    EXPECT_TRUE(eventually([&] { return where(bob, ann.id)["x"] == 0; }));

    move(ann, 19, 1);
    EXPECT_EQ(ann.expect("moved", {{"x", 18}, {"y", 3}}), bob.expect("moved", {{"x", 18}}));
    const Json route = where(bob, ann.id)["route"];
    EXPECT_TRUE(std::ranges::any_of(route, [](const Json& corner) { return corner[1] == 8; })) << route;

    move(ann, 20, 0);
    expect_error(ann, "bad_input");
    leave(ann);
    bob.expect("disappeared", {{"player", ann.id}});
}

TEST_F(Yard, RoomProcessesShareOneReadOnlyCopyAndNeedItsFileNoMore) {
    std::filesystem::remove(map);
    host.kill(Address::room(1));
    std::array<std::set<std::string>, 2> mapped;
    for (const int index : {0, 1}) {
        std::ifstream maps{"/proc/" + std::to_string(host.pid(Address::room(index))) + "/maps"};
        for (std::string line; std::getline(maps, line);) {
            if (line.find("map-image-") != std::string::npos)
                mapped.at(index).insert(line.substr(line.find(' ') + 1));
        }
    }
    EXPECT_THAT(mapped[0], testing::ElementsAre(testing::StartsWith("r--s")));
    EXPECT_EQ(mapped[0], mapped[1]);
}

TEST(WorldConfiguration, AMapOrSettingThatCannotBeUsedIsRefusedWithItsPlace) {
    TempDirectory folder;
    folder.write("cut.map", std::string{yard}.substr(0, 90));
    folder.write("tight.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    for (const auto& [line, fault] :
         std::map<std::string, std::string>{{"map = 'cut.map'", "line 2: modes.free.map: "},
                                            {"map = 'absent.map'", "absent.map"},
                                            {"map = 'tight.map'", "Raise cells_per_tile"},
                                            {"settings.pickup = 3", R"(Did you mean "pickups"?)"},
                                            {"settings.pickups = 9999", "from 0 to 2048"}}) {
        const Outcome outcome = run_program(
            {standard_binary(), "check-config", folder.write("host.toml", "[modes.free]\n" + line)});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.errors, testing::HasSubstr(fault));
    }
}

TEST(Shop, APurchaseIsStoredWithItsCoinsAndReachesTheNextMatch) {
    TestHost host{{.config = "timeouts.shutdown_s = 0\nmodes.novice.settings.pickups = 500"}};
    {
        TestPlayer ann{host, "ann"};
        for (int pair = 0; pair < 3; ++pair) ann.send({{"op", "call"}, {"name", "BuyBoots"}});
        EXPECT_EQ(ann.expect("answer")["coins"], 800);
        EXPECT_EQ(ann.expect("answer")["coins"], 400);
        expect_error(ann, "not_enough_coins");
    }
    host.restart();
    TestPlayer ann{host, "ann"};
    ann.play("novice");
    move(ann, 64, 64);
    EXPECT_EQ(ann.expect("moved")["speed"], 20);
    ann.expect("message", {{"name", "Scored"}});
    const Json reward = leave(ann)["reward"];
    EXPECT_EQ(call(ann, "Browse")["fields"], (Json{{"boots", 2}, {"price", 600}, {"best_points", reward}}));
    expect_books(host, 400 + reward.get<Coins>());
}

TEST(Shop, ACallThatIsSentAgainTakesEffectOnceAcrossARestartOfLogic) {
    TestHost host;
    RawClient ann{host};
    ann.log_in("ann");
    // An empty table.
    const wire::CallT buy{
        .game = "big_challenge", .type = 8, .payload = {8, 0, 0, 0, 4, 0, 4, 0, 4, 0, 0, 0}};
    for (int copy = 0; copy < 3; ++copy) {
        ann.send(buy, 50);
        EXPECT_EQ(ann.expect<wire::AnswerT>().coins, 800);
        if (copy != 1) continue;
        host.kill(Address::logic(0));
        ASSERT_TRUE(eventually([&] {
            return host.status()["players_online"] == 1 && host.process(Address::logic(0))["restarts"] == 1;
        }));
    }
    expect_books(host, 800);
}

TEST(Shop, BadRequestsChangeNothing) {
    const TestHost host;
    TestPlayer ann{host, "ann"};
    ann.send({{"op", "call"}, {"game", "relay"}});
    expect_error(ann, "unknown_game");
    ann.send({{"op", "call"}, {"game", "big_challenge"}, {"type", 8}, {"hex", "ffffffffff"}});
    expect_error(ann, "bad_input");
    ann.send({{"op", "call"}, {"name", "BuyBoots"}, {"fields", {{"free", true}}}});
    expect_error(ann, "bad_command");
    EXPECT_EQ(call(ann, "Browse")["fields"]["boots"], 0);
    expect_books(host, 1000);
}

TEST(SavedData, AnOlderVersionIsMigratedAndANewerOneRefusedUntouched) {
    const TestHost host{scoring_host()};
    const auto store = [&](const TestPlayer& player, const std::string& bytes) {
        host.redis({"HSET", "rs:{" + player.id.dump() + "}:player", "data:counter", bytes});
    };
    TestPlayer ann{host, "ann"};
    store(ann, std::string{"\1\0\0\0\7", 5});
    ann.send({{"op", "call"}, {"game", "counter"}});
    ann.expect("answer", {{"type", 8}, {"coins", 1001}});

    TestPlayer bob{host, "bob"};
    store(bob, std::string{"\3\0\0\0\7", 5});
    bob.send({{"op", "call"}, {"game", "counter"}});
    expect_error(bob, "internal");
    EXPECT_THAT(host.log(), testing::HasSubstr("has version 3, and this server knows only up to 2"));
    EXPECT_EQ(host.redis({"HSTRLEN", "rs:{" + bob.id.dump() + "}:player", "data:counter"}), 5);
    expect_books(host, 2001);
}

TEST(BigChallenge, BotsSeeEveryMoveAndAreRewarded) {
    const TestHost host{{.config = "timeouts.shutdown_s = 0\nmodes.free = {fee = 5, duration_s = 3}",
                         .flags = {"--gates", "2"}}};
    const Json report = host.bots({"--players", "40", "--mode", "free", "--seconds", "5", "--rate", "2"});
    EXPECT_EQ(report["errors"], 0);
    EXPECT_EQ(report["lost"], 0);
    EXPECT_GT(report["latency_ms"]["p50"], 0);
    EXPECT_GT(host.audit()["coins"], 40 * 1000 - 5 * report["settled"].get<int>());
}

}  // namespace
}  // namespace ringside::test
