// Processes are killed and frozen mid-match.
#include <csignal>
#include <fstream>

#include "shm/host_status.h"
#include "support/play.h"

namespace ringside::test {
namespace {

TEST(RoomCrash, EveryMessageArrivesOnceAndInOrderOnTheSameConnections) {
    TestHost host{scoring_host("limits.inputs_per_second = 1000", {"--gates", "2"})};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    ann.play("relay");
    bob.play("relay");
    int number = 0;
    for (std::size_t crash = 0; crash < 8; ++crash) {
        for (int burst = 0; burst < 25; ++burst)
            say(ann, std::to_string(number++) + std::string(crash * 100, ' '));
        if (crash % 2 == 0)
            ann.expect("message", {{"text", std::to_string(number - 1) + std::string(crash * 100, ' ')}});
        host.kill(Address::room(0));
    }
    say(ann, "last");

    for (int expected = 0; expected < number; ++expected)
        ASSERT_EQ(std::stoi(bob.expect("message")["text"].get<std::string>()), expected);
    EXPECT_EQ(bob.expect("message")["text"], "last");
    for (const char* event : {"disconnected", "gap", "refunded", "error"})
        EXPECT_TRUE(bob.take(event).is_null()) << event;
}

TEST(RoomCrash, TheMatchGoesOnFromItsStateAndPaysOnce) {
    TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 5, 5);
    host.kill(Address::room(0));
    score(ann, 7, 12);

    // A clean stop leaves a checkpoint with no events.
    const int pid = host.pid(Address::room(0));
    host.allow_restarts(1);
    ::kill(pid, SIGTERM);
    ASSERT_TRUE(eventually([&] { return !is_running(pid); }));
    score(ann, 1, 13);

    host.freeze(Address::logic(0));
    say(ann, "finish");
    EXPECT_TRUE(eventually([&] { return host.process(Address::room(0))["unconfirmed_results"] == 1; }));
    host.kill(Address::room(0));
    host.thaw(Address::logic(0));
    EXPECT_EQ(ann.expect("settled")["coins"], 1003);
    expect_books(host, 1003);
    EXPECT_TRUE(eventually([&] { return std::filesystem::is_empty(host.directory() / "run/room-0.rooms"); }));
}

TEST(RoomCrash, WhatWaitedForAFrozenGateStillArrives) {
    TestHost host{scoring_host("limits = {inputs_per_second = 1000, input_bytes_per_second = 100000000}")};
    TestPlayer ann{host, "ann"};
    ann.play("relay");
    host.freeze(Address::room(0));
    for (int number = 0; number < 20; ++number) say(ann, std::to_string(number) + std::string(16'000, ' '));
    profile(ann);
    host.freeze(Address::gate(0));
    host.thaw(Address::room(0));
    host.kill(Address::room(0));
    host.thaw(Address::gate(0));
    for (int number = 0; number < 20; ++number)
        ASSERT_EQ(std::stoi(ann.expect("message")["text"].get<std::string>()), number);
}

TEST(RoomCrash, BotsInBigChallengeMissNoMove) {
    TestHost host{{.config = "timeouts.shutdown_s = 0\nmodes.free = {fee = 5, bot_fill_after_s = 1}"}};
    Subprocess bots{{host.binary(), "bots", "--connect", host.endpoint(), "--players", "30", "--mode", "free",
                     "--seconds", "4", "--rate", "5", "--json"}};
    ASSERT_TRUE(eventually([&] { return host.status()["rooms"] == 2; }));
    for (int crash = 0; crash < 10; ++crash) host.kill(Address::room(0));
    const Json report = Json::parse(bots.finish(2min).output);
    for (const char* figure : {"errors", "lost", "refunded", "disconnects"})
        EXPECT_EQ(report[figure], 0) << figure;
    EXPECT_EQ(report["settled"], 30);
}

TEST(RoomCrash, AGameThatComesOutDifferentlyIsRefundedRatherThanCarriedOn) {
    TestHost host{scoring_host("modes.odd = {game = 'faulty', fee = 10}")};
    TestPlayer ann{host, "ann"};
    ann.play("odd");
    // Twice, since a checkpoint may follow the first.
    for (int input = 0; input < 2; ++input) {
        say(ann, "clock");
        ann.expect("message");
    }
    host.kill(Address::room(0));
    ann.expect("refunded", {{"reason", "room_aborted"}, {"coins", 1000}});
    EXPECT_THAT(host.log(), testing::HasSubstr("came out differently"));
}

TEST(RoomCrash, KillsFromOutsideThatLandInOneRecoveryAreNotBlamedOnTheGame) {
    TestHost host{scoring_host("modes.odd = {game = 'faulty', fee = 10}")};
    TestPlayer ann{host, "ann"};
    ann.play("odd");
    const HostStatus host_status = HostStatus::open(RunDirectory::find(host.directory()));
    constexpr int kills = 5;
    host.allow_restarts(kills);
    say(ann, "doze");
    std::size_t read = 0;
    for (int kill = 0; kill < kills; ++kill) {
        ASSERT_TRUE(eventually([&] { return host.log().find("the game dozes", read) != std::string::npos; }));
        read = host.log().size();
        ::kill(host_status.entry(Address::room(0)).pid, SIGKILL);
        // On a slow machine the game may have woken up before the kill, so it gets another reason to doze.
        say(ann, "doze");
    }
    ann.expect("message", {{"type", 1}});
    EXPECT_TRUE(ann.take("refunded").is_null());
}

TEST(RoomCrash, ARoomWhoseFileIsDamagedIsRefundedAndItsFileDeleted) {
    TestHost host{scoring_host("modes.other.game = 'scoring'")};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    const std::filesystem::path file =
        host.directory() / "run/room-0.rooms" / ann.play("paid")["room"].get<std::string>();
    bob.play("other");
    const std::filesystem::path damaged = host.directory() / "run/damaged";
    std::ofstream{damaged} << std::string(4096, '?');
    host.freeze(Address::room(0));
    std::filesystem::rename(damaged, file);
    host.kill(Address::room(0));

    ann.expect("refunded", {{"reason", "room_lost"}, {"coins", 1000}});
    EXPECT_FALSE(std::filesystem::exists(file));
    score(bob, 2, 2);
}

TEST(RoomDrain, AMatchWhoseOnlyPlayerHasDroppedIsPlayedToItsEnd) {
    TestHost host{host_with_mode("duration_s = 4")};
    {
        TestPlayer ann{host, "ann"};
        ann.play("game");
        score(ann, 7, 7);
        ASSERT_EQ(host.run("drain", {"--seconds", "3600"}).status, 0);
    }
    ASSERT_TRUE(eventually([&] { return host.status()["rooms"] == 0; }));
    EXPECT_EQ(TestPlayer(host, "ann").expect("settled")["reward"], 7);
}

TEST(RoomDrain, EndlessAndDesertedRoomsEndLongBeforeAFarDeadline) {
    TestHost host{host_with_mode("kind = 'survival', duration_s = 3, bot_fill_after_s = 0.1",
                                 "timeouts.reconnect_s = 2")};
    TestPlayer bob{host, "bob"};
    {
        TestPlayer ann{host, "ann"};
        ann.play("paid");
        score(ann, 7, 7);
        bob.play("game");
        ASSERT_EQ(host.run("drain", {"--seconds", "3600"}).status, 0);
    }
    bob.expect("settled");
    EXPECT_TRUE(eventually([&] { return host.status()["rooms"] == 0; }));
    expect_books(host, 1987);
}

TEST(RoomStall, DoesNotUseUpTheTimeToReturn) {
    TestHost host{scoring_host("timeouts.enter_s = 2\ntimeouts.reconnect_s = 2\ntimeouts.watchdog_s = 60")};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 2, 2);
    host.freeze(Address::room(0));
    host.kill(Address::gate(0));
    ann.expect("resumed");
    EXPECT_TRUE(ann.take("entered", Json::object(), 3s).is_null());
    host.thaw(Address::room(0));
    ann.expect("entered");
    score(ann, 3, 5);
}

TEST(RedisStall, AQueueGetsTryAgainThroughTheClientLibraryAndCostsNothing) {
    TestHost host{scoring_host("timeouts.watchdog_s = 60")};
    TestPlayer ann{host, "ann"};
    host.freeze(Address::of(Role::redis, 0));
    for (int attempt = 0; attempt < 2; ++attempt) {
        queue(ann, "paid");
        expect_error(ann, "try_again");
    }
    host.thaw(Address::of(Role::redis, 0));
    EXPECT_TRUE(eventually([&] { return host.status()["open_escrows"] == 0; }));
    expect_books(host, 1000);
}

class GameFault : public testing::TestWithParam<const char*> {};

TEST_P(GameFault, AbortsItsOwnRoomAloneAndLeavesAReplay) {
    TestHost host{scoring_host("timeouts.watchdog_s = 60\nmodes.odd = {game = 'faulty', fee = 10}")};
    const std::string_view fault = GetParam();
    host.allow_restarts(fault == "throw" ? 0 : fault == "kill" ? 10 : 1);
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    const std::string room = ann.play("odd")["room"];
    bob.play("paid");
    score(bob, 4, 4);

    say(ann, GetParam());
    ann.expect("refunded", {{"reason", "room_aborted"}, {"coins", 1000}});
    score(bob, 4, 8);
    leave(bob);
    expect_books(host, 1998);
    const std::filesystem::path file = host.directory() / "replays" / (room + ".replay");
    ASSERT_TRUE(
        eventually([&] { return std::filesystem::exists(file) && std::filesystem::file_size(file) > 0; }));
    if (fault != "crash" && fault != "abort" && fault != "throw") return;
    EXPECT_THAT(run_program({host.binary(), "replay", file}).errors,
                testing::HasSubstr(fault == "throw" ? "asked to throw" : "crashed after tick"));
}

INSTANTIATE_TEST_SUITE_P(Each, GameFault,
                         testing::Values("crash", "abort", "throw", "exit", "kill", "loop", "babble", "block",
                                         "poll"));

TEST(GameLoop, IsFoundBeforeTheWatchdogEvenWithALargerCpuBudget) {
    TestHost host{
        scoring_host("timeouts.watchdog_s = 6\ntimeouts.game_cpu_s = 600\nmodes.odd.game = 'faulty'")};
    host.allow_restarts(1);
    TestPlayer ann{host, "ann"};
    ann.play("odd");
    say(ann, "loop");
    ann.expect("refunded", {{"reason", "room_aborted"}});
}

TEST(LobbyCrash, MatchesDoNotNoticeAndTicketsPartiesAndRoomsComeBack) {
    TestHost host{host_with_mode(R"(kind = "team", room_size = 2, teams = 1)")};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    TestPlayer cat{host, "cat"};
    const Json room = cat.play("paid")["room"];
    ann.send({{"op", "party_create"}});
    bob.send({{"op", "party_join"}, {"code", ann.expect("party")["code"]}});
    ann.expect("party", {{"members", {ann.id, bob.id}}});
    queue(ann, "game");
    ann.expect("queued");

    host.kill(Address::logic(0));
    host.kill(Address::match());
    score(cat, 3, 3);
    const Json together = bob.play("game")["room"];
    EXPECT_EQ(ann.expect("entered")["room"], together);
    TestPlayer dan{host, "dan"};
    EXPECT_EQ(dan.play("paid")["room"], room);
    EXPECT_EQ(leave(cat)["coins"], 993);
    for (TestClient* player : {&ann, &bob, &cat}) EXPECT_TRUE(player->take("disconnected").is_null());
}

TEST(GateCrash, TheClientResumesInItsSeatAndItsInputsCountOnce) {
    TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 2, 2);
    host.freeze(Address::gate(0));
    say(ann, "3");
    host.kill(Address::gate(0));
    ann.expect("resumed");
    ann.expect("entered");
    ann.expect("message", {{"type", 5}});
    EXPECT_EQ(leave(ann)["reward"], 5);
    EXPECT_TRUE(ann.take("logged_in").is_null());
}

TEST(HostCrash, WithSharedMemoryTheMatchGoesOnAndWithoutItTheFeeIsRefundedOnce) {
    TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 2, 2);
    host.crash();
    host.start();
    ann.expect("resumed");
    score(ann, 3, 5);

    host.crash();
    std::filesystem::remove_all(std::filesystem::read_symlink(host.directory() / "run"));
    host.start();
    ann.expect("refunded", {{"reason", "host_restarted"}, {"coins", 1000}});
    host.restart();
    expect_books(host, 1000);
}

}  // namespace
}  // namespace ringside::test
