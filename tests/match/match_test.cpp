// A match from login to settlement, against real processes.
#include <csignal>

#include "support/play.h"

namespace ringside::test {
namespace {

TEST(Relay, EveryMemberGetsEveryMessageInOrderAcrossGates) {
    const TestHost host{{.flags = {"--gates", "3", "--rooms", "2"}}};
    std::deque<TestClient> members;
    for (int index = 0; index < 6; ++index) {
        members.emplace_back(host).login("member " + std::to_string(index));
        members.back().play("relay");
    }
    for (int number = 0; number < 50; ++number) say(members.front(), "é\n" + std::to_string(number));

    for (TestClient& member : members) {
        for (int number = 0; number < 50; ++number) {
            EXPECT_EQ(member.expect("message")["text"], "é\n" + std::to_string(number));
        }
    }
    for (TestClient& member : members) EXPECT_EQ(leave(member)["coins"], 1000);
}

TEST(Relay, AFullRoomIsFollowedByOneOnTheEmptierProcessAndHearsNothingOfIt) {
    const TestHost host{scoring_host("modes.relay = {room_size = 1, flush_ms = 0}", {"--rooms", "2"})};
    TestClient ann{host};
    TestClient bob{host};
    ann.login("ann");
    bob.login("bob");
    EXPECT_NE(ann.play("relay")["room"], bob.play("relay")["room"]);

    say(ann, "first");
    ann.expect("message");
    say(bob, "second");
    EXPECT_EQ(bob.expect("message")["text"], "second");
    EXPECT_EQ(host.process(Address::room(0))["rooms"], 1);
    EXPECT_EQ(host.process(Address::room(1))["rooms"], 1);
}

TEST(Relay, BotsLoseNothingAndTheirBalancesOutliveARestart) {
    TestHost host{scoring_host("modes.relay = {fee = 10, duration_s = 2}", {"--gates", "2", "--rooms", "2"})};
    const Json report = host.bots({"--players", "100", "--mode", "relay", "--seconds", "4", "--rate", "5"});

    EXPECT_EQ(report["logged_in"], 100);
    EXPECT_EQ(report["lost"], 0);
    EXPECT_EQ(report["errors"], 0);
    EXPECT_GT(report["received"], report["sent"]);
    EXPECT_EQ(report["settled"], report["entered"]);
    const Coins left = 100 * Coins{1000} - 10 * report["settled"].get<Coins>();
    expect_books(host, left);
    host.restart();
    expect_books(host, left);
}

TEST(Relay, SteadyPlayAllocatesNothingPerMessage) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "allocations are counted only without the sanitizer";
#endif
    const TestHost host{scoring_host("limits.inputs_per_second = 100000\nmodes.relay.flush_ms = 0")};
    RawClient ann{host};
    ann.log_in("ann");
    ann.play("relay");
    std::uint32_t number = 0;
    const auto allocations_after = [&](int messages, Address process) {
        for (; messages > 0; --messages) {
            ann.send(wire::InputT{.number = ++number, .payload = Buffer(16)});
            ann.expect<wire::RoomMessagesT>();
        }
        const std::size_t known = host.log().size();
        ::kill(host.pid(process), SIGUSR1);
        EXPECT_TRUE(eventually([&] { return host.log().find("allocations", known) != std::string::npos; }));
        return std::stol(host.log().substr(host.log().rfind(": ") + 2));
    };
    for (const Address process : {Address::gate(0), Address::room(0)}) {
        long before = allocations_after(100, process);
        EXPECT_GT(before, 0);
        // Work that runs by the clock, such as reading the signing key, allocates in some rounds. Work for
        // each message would do so in every round.
        const auto is_round_free = [&] {
            const long earlier = before;
            before = allocations_after(300, process);
            return before == earlier;
        };
        EXPECT_TRUE(eventually(is_round_free)) << process.name();
    }
}

TEST(Settlement, TheFeeIsTakenAtTheQueueAndTheRewardPaidOnLeaving) {
    TestHost host{scoring_host()};
    TestClient ann{host};
    const Json player = ann.login("ann")["player"];
    const Json room = ann.play("paid")["room"];
    EXPECT_EQ(ann.expect("queued")["coins"], 990);
    score(ann, 25, 25);

    const Json settled = leave(ann);
    EXPECT_EQ(settled["room"], room);
    EXPECT_EQ(settled["reward"], 25);
    EXPECT_EQ(settled["coins"], 1015);

    host.restart();
    const Json again = TestClient{host}.login("ann");
    EXPECT_EQ(again["player"], player);
    EXPECT_EQ(again["coins"], 1015);
    EXPECT_EQ(again["rating"], 1025);
    expect_books(host, 1015);
}

TEST(Settlement, AGameEndsOnePlayerOrTheWholeRoom) {
    const TestHost host{scoring_host()};
    std::deque<TestClient> players;
    for (int index = 0; index < 3; ++index) {
        players.emplace_back(host).login("player " + std::to_string(index));
        players.back().play("paid");
        score(players.back(), index + 1, index + 1);
    }
    say(players[0], "out");
    EXPECT_EQ(players[0].expect("settled")["reward"], 1);
    score(players[1], 5, 7);
    say(players[1], "finish");
    EXPECT_EQ(players[1].expect("settled")["reward"], 7);
    EXPECT_EQ(players[2].expect("settled")["reward"], 3);
    expect_books(host, 3000 - 30 + 11);
    EXPECT_TRUE(eventually([&] { return host.status()["rooms"] == 0; }));
}

TEST(Settlement, ARoomEndsWhenItsTimeIsUp) {
    const TestHost host{scoring_host("modes.brief = {fee = 3, duration_s = 1.5, game = \"relay\"}")};
    TestClient ann{host};
    ann.login("ann");
    ann.play("brief");
    EXPECT_EQ(ann.expect("settled")["coins"], 997);
}

TEST(Settlement, AGameThatThrowsOrPaysNonsenseEndsItsRoomWithRefunds) {
    const TestHost host{scoring_host()};
    TestClient ann{host};
    ann.login("ann");
    ann.play("paid");
    say(ann, "throw");
    ann.expect("refunded", {{"reason", "room_aborted"}, {"coins", 1000}});

    ann.play("paid");
    say(ann, "-5");
    ann.send({{"op", "leave"}});
    ann.expect("refunded", {{"reason", "room_aborted"}, {"coins", 1000}});
    expect_books(host, 1000);
}

TEST(Settlement, APlayerWhoNeverEntersIsRefunded) {
    const TestHost host{scoring_host("timeouts.enter_s = 0.3")};
    TestClient ann{host, {"--manual-enter"}};
    ann.login("ann");
    queue(ann, "paid");
    ann.expect("refunded", {{"reason", "not_entered"}, {"coins", 1000}});
    ann.send({{"op", "enter"}});
    expect_error(ann, "bad_token");
    EXPECT_TRUE(eventually([&] { return host.status()["rooms"] == 0; }));
}

TEST(Settlement, APlayerWhoWasOfflineLearnsTheResultAtTheNextLogin) {
    const TestHost host{scoring_host("timeouts.reconnect_s = 0.2")};
    {
        TestClient ann{host};
        ann.login("ann");
        ann.play("paid");
        score(ann, 4, 4);
    }
    expect_books(host, 994);
    TestClient ann{host};
    EXPECT_EQ(ann.login("ann")["coins"], 994);
    EXPECT_EQ(ann.expect("settled")["reward"], 4);
}

TEST(Settlement, AQueueRightBehindALeaveWaitsForTheOutcome) {
    const TestHost host{scoring_host()};
    TestClient ann{host};
    ann.login("ann");
    ann.play("paid");
    say(ann, "7");
    ann.send({{"op", "leave"}});
    queue(ann, "paid");
    ann.expect("queued", {{"ticket", 2}, {"coins", 987}});
}

TEST(Settlement, ARoomProcessThatIsGoneForGoodRefundsItsPlayersAndFreesTheirRoutes) {
    const TestHost host{scoring_host("timeouts.watchdog_s = 2")};
    TestClient bob{host};
    bob.login("bob");
    bob.play("relay");
    Subprocess extra{{host.binary(), "room", "--dir", host.directory(), "--index", "1"}};
    ASSERT_EQ(host.pid(Address::room(1)), extra.pid());
    TestClient ann{host};
    ann.login("ann");
    ann.play("paid");

    extra.signal(SIGKILL);
    ann.expect("refunded", {{"reason", "room_lost"}, {"coins", 1000}});
    say(ann, "1");
    expect_error(ann, "not_in_room");
    ann.play("paid");
    score(ann, 1, 1);
}

TEST(Entry, ATokenAdmitsItsOwnerOnce) {
    const TestHost host{scoring_host()};
    TestClient ann{host, {"--manual-enter"}};
    TestClient thief{host, {"--manual-enter"}};
    ann.login("ann");
    thief.login("thief");
    queue(ann, "paid");
    Json enter = ann.expect("matched");
    enter["op"] = "enter";

    thief.send(enter);
    expect_error(thief, "bad_token");
    ann.send(enter);
    ann.expect("entered");
    ann.send(enter);
    expect_error(ann, "bad_token");
    score(ann, 1, 1);
}

TEST(Session, TheNewestLoginWinsOnAnyGateAndTakesOverTheSeat) {
    const TestHost host{scoring_host("", {"--gates", "4", "--logics", "2"})};
    std::deque<TestClient> logins;
    logins.emplace_back(host).login("ann");
    const Json room = logins.back().play("paid")["room"];
    for (int total = 1; total <= 6; ++total) {
        TestClient& older = logins.back();
        score(older, 1, total);
        logins.emplace_back(host).login("ann");
        older.expect("kicked");
        logins.back().expect("entered", {{"room", room}});
        logins.back().expect("message", {{"type", total}});
    }
    EXPECT_EQ(host.status()["players_online"], 1);
    EXPECT_EQ(leave(logins.back())["coins"], 996);
}

TEST(Session, AnOldSocketThatClosesLateLeavesTheNewSessionAlone) {
    const TestHost host{scoring_host()};
    std::optional<RawClient> old{host};
    old->log_in("ann");
    old->play("paid");
    TestClient ann{host};
    ann.login("ann");
    ann.expect("entered");

    old.reset();
    EXPECT_TRUE(eventually([&] { return host.status()["connections"] == 1; }));
    score(ann, 2, 2);
    EXPECT_EQ(leave(ann)["coins"], 992);
}

TEST(Lobby, EachRefusalHasItsCodeAndMovesNoCoin) {
    const TestHost host{scoring_host("modes.dear.fee = 1001")};
    TestClient ann{host};
    queue(ann, "paid");
    expect_error(ann, "not_logged_in");
    ann.send({{"op", "login"}, {"device", "short"}});
    expect_error(ann, "bad_credentials");
    ann.login("ann");
    queue(ann, "no such mode");
    expect_error(ann, "unknown_mode");
    queue(ann, "dear");
    expect_error(ann, "not_enough_coins");
    ann.send({{"op", "cancel"}});
    expect_error(ann, "not_queued");
    ann.send({{"op", "leave"}});
    expect_error(ann, "not_in_room");
    say(ann, "anyone?");
    expect_error(ann, "not_in_room");
    EXPECT_EQ(profile(ann)["coins"], 1000);

    queue(ann, "paid");
    queue(ann, "relay");
    expect_error(ann, "already_queued");
    ann.expect("entered");
    ann.send({{"op", "cancel"}});
    expect_error(ann, "already_matched");
    say(ann, "refuse");
    expect_error(ann, "bad_input");
    EXPECT_EQ(profile(ann)["coins"], 990);
}

TEST(Audit, AWalletThatWasChangedBehindTheLedgerFailsTheCommand) {
    const TestHost host;
    const Json player = TestClient{host}.login("ann")["player"];
    EXPECT_EQ(host.run("audit").status, 0);
    host.redis({"HINCRBY", "rs:{" + player.dump() + "}:player", "coins", "5"});
    EXPECT_EQ(host.run("audit").status, 1);
    EXPECT_EQ(host.audit()["mismatches"], 1);
}

}  // namespace
}  // namespace ringside::test
