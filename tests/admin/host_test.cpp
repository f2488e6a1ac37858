#include <fstream>

#include "admin/steer.h"

namespace ringside::test {
namespace {

TEST(Rooms, AreListedAndClosedWithRefunds) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    const Json room = ann.play("paid")["room"];
    const Json listed = steer(host, {"rooms", "list"})["rooms"][0];
    EXPECT_EQ(std::pair(listed["room"], listed["players"]), std::pair(room, Json::array({ann.id})));
    expect_refusal(host, {"rooms", "close", "nonsense"}, "there is no room nonsense");
    steer(host, {"rooms", "close", room});
    ann.expect("refunded", {{"reason", "closed_by_operator"}, {"coins", 1000}});
}

TEST(Announcement, ReachesEveryoneOnceOnEveryGate) {
    const TestHost host{{.flags = {"--gates", "3", "--logics", "2"}}};
    std::deque<TestPlayer> players;
    for (int index = 0; index < 8; ++index) players.emplace_back(host, std::to_string(index));
    for (const char* text : {"first", "second"}) steer(host, {"announce", text});
    for (TestPlayer& player : players) {
        for (const char* text : {"first", "second"}) EXPECT_EQ(player.expect("announcement")["text"], text);
    }
}

TEST(Upgrade, EndsNoMatchOfBotsWhoAllHearAnAnnouncement) {
    TestHost host{{.config = "modes.relay.fee = 5\ntimeouts.shutdown_s = 0", .flags = {"--gates", "2"}}};
    host.allow_restarts(5);
    Subprocess bots{
        {host.binary(), "bots", "--connect", host.endpoint(), "--players", "40", "--seconds", "8", "--json"}};
    ASSERT_TRUE(eventually([&] { return bots.errors().find("entered 40") != std::string::npos; }));
    steer(host, {"announce", "hello"});
    steer(host, {"upgrade"});
    const Json report = Json::parse(bots.finish(2min).output);
    EXPECT_EQ(report["announcements"], 40);
    EXPECT_EQ(report["settled"], 40);
    EXPECT_EQ(report["refunded"], 0);
}

TEST(RoomProcess, IsAddedDrainedAndRemoved) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    ann.play("paid");
    expect_refusal(host, {"room-process", "remove", "0"}, "Add one first");
    EXPECT_EQ(steer(host, {"room-process", "add"})["added"], 1);
    steer(host, {"room-process", "drain", "0"});
    bob.play("paid");
    EXPECT_TRUE(eventually([&] { return host.process(Address::room(1))["rooms"] == 1; }));

    score(ann, 1, 1);
    steer(host, {"room-process", "remove", "0", "--seconds", "0"});
    ann.expect("refunded", {{"coins", 1000}});
    EXPECT_TRUE(host.process(Address::room(0)).is_null());
    score(bob, 2, 2);
}

TEST(Drain, RefusesTicketsUntilItIsCancelled) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    EXPECT_EQ(steer(host, {"drain", "--wait"})["left"], "nothing");
    ann.expect("refunded", {{"reason", "shutting_down"}});
    queue(ann, "paid");
    expect_error(ann, "shutting_down");
    steer(host, {"drain", "--cancel"});
    ann.play("paid");
}

TEST(Reload, TakesNewModesWhileAMatchKeepsItsOwnAndRefusesABadFileWhole) {
    TestHost host{scoring_host()};
    host.allow_restarts(3);
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    ann.play("paid");
    const std::string changed =
        "modes.paid = {game = 'scoring', fee = 30, duration_s = 1, join_until_s = 0}\n";
    std::ofstream{host.config_file()} << changed << "modes.free.map = 'absent.map'";
    expect_refusal(host, {"reload"}, "line 2: modes.free.map");
    EXPECT_EQ(host.process(Address::match())["restarts"], 0);

    std::ofstream{host.config_file()} << changed;
    steer(host, {"reload"});
    bob.play("paid");
    EXPECT_EQ(bob.expect("settled")["coins"], 970);
    score(ann, 5, 5);
    EXPECT_EQ(leave(ann)["coins"], 995);
    EXPECT_TRUE(ann.take("disconnected").is_null());
}

TEST(Reload, KeepsOldRoomsInViewAndSeatsNobodyThereAtAnotherFee) {
    TestHost host{
        {.config = "modes.a = {game = 'relay', fee = 10}\nmodes.b.game = 'relay'\ntimeouts.shutdown_s = 0"}};
    host.allow_restarts(3);
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    TestPlayer cy{host, "cy"};
    ann.play("a");
    bob.play("b");
    std::ofstream{host.config_file()} << "modes.a = {game = 'relay', fee = 50}";
    steer(host, {"reload"});
    cy.play("a");
    Json rooms;
    ASSERT_TRUE(eventually([&] { return (rooms = steer(host, {"rooms", "list"}))["rooms"].size() == 3; }))
        << rooms;
    for (const Json& room : rooms["rooms"]) {
        if (room["mode"] == "b") steer(host, {"rooms", "close", room["room"]});
    }
    EXPECT_EQ(bob.expect("refunded")["reason"], "closed_by_operator");
}

std::filesystem::path program_of(const TestHost& host, Address process) {
    return std::filesystem::read_symlink("/proc/" + std::to_string(host.pid(process)) + "/exe");
}

TEST(Upgrade, MovesEveryProcessAndEndsNoMatch) {
    TestHost host{scoring_host()};
    host.allow_restarts(4);
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 2, 2);
    EXPECT_EQ(steer(host, {"upgrade"}), (Json{{"restarted", 4}, {"drained_rooms", false}}));
    for (const Address process : {Address::gate(0), Address::logic(0), Address::match(), Address::room(0)}) {
        EXPECT_EQ(program_of(host, process).parent_path(), host.directory() / "bin");
    }
    score(ann, 3, 5);
    EXPECT_EQ(leave(ann)["coins"], 995);
}

TEST(Upgrade, DrainsTheRoomsFirstWhenAGameHasChangedEvenAfterAnInterruption) {
    TestHost host{scoring_host()};
    host.allow_restarts(6);
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    Arguments command{RINGSIDE_NEWER_SERVER, "upgrade", "--dir", host.directory()};
    EXPECT_THAT(run_program(command).errors, testing::HasSubstr("lacks the host's game"));
    command.insert(command.end(), {"--binary", RINGSIDE_NEWER_SERVER});
    const auto drains = [](Subprocess& run) {
        return eventually([&] { return run.errors().find("plays out its matches") != std::string::npos; });
    };
    const auto is_draining = [&] {
        return steer(host, {"top", "--count", "1", "--interval", "0.05"})["draining"];
    };
    Subprocess interrupted{command};
    ASSERT_TRUE(drains(interrupted));
    EXPECT_EQ(is_draining(), true);
    ::kill(interrupted.pid(), SIGINT);
    EXPECT_NE(interrupted.finish().status, 0);
    EXPECT_EQ(is_draining(), false);

    Subprocess upgrade{command};
    ASSERT_TRUE(drains(upgrade));
    score(ann, 3, 3);
    EXPECT_EQ(leave(ann)["coins"], 993);
    EXPECT_EQ(upgrade.finish().status, 0);
    EXPECT_EQ(ann.expect("resumed")["coins"], 993);
    ann.play("paid");
}

TEST(Upgrade, GoesBackWhenTheFirstProcessFailsAndRefusesAnotherLayout) {
    TestHost host{scoring_host()};
    // The broken one is started again and again until the upgrade gives it up.
    host.allow_restarts(20);
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    TempDirectory folder;
    const auto script = [&](const std::string& text) {
        const std::filesystem::path file = folder.write("server", "#!/bin/sh\n" + text);
        std::filesystem::permissions(file, std::filesystem::perms::owner_all);
        return file;
    };
    expect_refusal(host, {"upgrade", "--binary", script(R"(echo '{"layout": 999, "games": {}}')")},
                   "layout 999");
    expect_refusal(
        host, {"upgrade", "--binary", script("[ $1 = match ] && exit 1\nexec " + host.binary() + " \"$@\"")},
        "match-0 did not come up healthy, so the host went back.");
    EXPECT_EQ(program_of(host, Address::match()), std::filesystem::canonical(host.binary()));
    score(ann, 1, 1);
}

TEST(Top, ShowsWhoPlaysAndWhoWaits) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    ann.play("paid");
    queue(bob, "nonsense");
    queue(bob, "team");
    Json view;
    EXPECT_TRUE(eventually([&] {
        return (view = steer(host, {"top", "--count", "1", "--interval", "0.3"}))["modes"]
                   .back()["waiting"] == 1;
    })) << view;
    EXPECT_EQ(view["totals"]["rooms"], 1);
    EXPECT_EQ(view["refusals"][0]["refused"], "unknown_mode");
    EXPECT_THAT(host.run("top", {"--count", "1", "--interval", "0.1"}).output,
                testing::HasSubstr("players_online: 2"));
}

}  // namespace
}  // namespace ringside::test
