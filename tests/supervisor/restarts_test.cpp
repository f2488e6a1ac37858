#include "shm/host_status.h"
#include "support/paths.h"
#include "support/steer.h"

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
    EXPECT_EQ(steer(host, {"drain", "--wait", "--seconds", "0"})["left"], "nothing");
    ann.expect("refunded", {{"reason", "shutting_down"}});
    queue(ann, "paid");
    expect_error(ann, "shutting_down");
    steer(host, {"drain", "--cancel"});
    ann.play("paid");
}

TEST(Drain, LetsAMatchEndHoweverShortTheTimeForAStopIs) {
    const TestHost host{host_with_mode("duration_s = 3")};
    TestPlayer ann{host, "ann"};
    ann.play("game");
    score(ann, 4, 4);
    EXPECT_EQ(steer(host, {"drain", "--wait"})["left"], "nothing");
    EXPECT_EQ(ann.expect("settled")["coins"], 994);
}

TEST(Drain, OfARoomProcessOutlastsTheLongestMatchUnlessGivenSeconds) {
    const TestHost host{scoring_host()};
    const HostStatus host_status = HostStatus::open(RunDirectory::find(host.directory()));
    const std::atomic<TimePoint>& deadline = host_status.entry(Address::room(0)).drain_deadline;
    steer(host, {"room-process", "drain", "0"});
    EXPECT_GT(deadline.load(), Clock::now() + 30 * 24h);
    steer(host, {"room-process", "drain", "0", "--seconds", "60"});
    EXPECT_LE(deadline.load(), Clock::now() + 60s);
}

TEST(Drain, ForAStopBySystemdAllowsOnlyTheTimeForAStop) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    const Outcome outcome = run_program(
        {"env", "RINGSIDE_STOPPING=true", host.binary(), "drain", "--wait", "--dir", host.directory()});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    ann.expect("refunded", {{"reason", "shutting_down"}});
}

TEST(Drain, KeepsItsEarlierDeadlineWhenTheHostIsStopped) {
    TestHost host{{.config = "timeouts.shutdown_s = 600"}};
    TestPlayer ann{host, "ann"};
    ann.play("relay");
    steer(host, {"drain", "--seconds", "2"});
    EXPECT_EQ(host.stop().status, 0);
    ann.expect("refunded", {{"reason", "shutting_down"}});
}

TEST(Drain, IsNoLongerWaitedForOnceItIsCancelled) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    Subprocess waiting{{host.binary(), "drain", "--wait", "--dir", host.directory()}};
    ASSERT_TRUE(logs(host, "drained the host"));
    steer(host, {"drain", "--cancel"});
    EXPECT_THAT(waiting.finish().errors, testing::HasSubstr("the drain has been cancelled"));
    score(ann, 1, 1);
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
    EXPECT_EQ(
        steer(host, {"upgrade"}),
        (Json{{"dry_run", false}, {"restarted", 5}, {"drained_rooms", false}, {"changes", Json::array()}}));
    for (const Address process :
         {Address::gate(0), Address::logic(0), Address::match(), Address::room(0), Address::admin()}) {
        EXPECT_EQ(program_of(host, process).parent_path(), host.directory() / "bin");
    }
    score(ann, 3, 5);
    EXPECT_EQ(leave(ann)["coins"], 995);
}

TEST(Upgrade, DrainsTheRoomsFirstWhenAGameHasChangedEvenAfterAnInterruptionAndACrash) {
    TestHost host{scoring_host()};
    host.allow_restarts(8);
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    Arguments command{built("newer_server"), "upgrade", "--dir", host.directory()};
    EXPECT_THAT(run_program(command).errors, testing::HasSubstr("lacks the host's game"));
    command.insert(command.end(), {"--binary", built("newer_server")});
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
    Subprocess killed{command};
    ASSERT_TRUE(drains(killed));
    killed.signal(SIGKILL);
    EXPECT_TRUE(eventually([&] { return is_draining() == false; }));
    // Only the old binary can carry this match on.
    score(ann, 1, 1);
    host.kill(Address::room(0));
    score(ann, 1, 2);

    Subprocess upgrade{command};
    ASSERT_TRUE(drains(upgrade));
    score(ann, 1, 3);
    EXPECT_EQ(leave(ann)["coins"], 993);
    EXPECT_EQ(upgrade.finish().status, 0);
    EXPECT_EQ(program_of(host, Address::room(0)), program_of(host, Address::match()));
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
