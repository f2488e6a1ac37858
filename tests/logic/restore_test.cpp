// Redis goes back to a backup, or is emptied, under a host that is stopped or that runs on.
#include <thread>
#include "support/steer.h"

namespace ringside::test {
namespace {

void back_up(const TestHost& host) {
    host.redis({"EVAL",
                "for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end",
                "0"});
}

void restore(const TestHost& host) { host.redis({"SWAPDB", "0", "1"}); }

Json call(TestClient& client, const char* name) {
    client.send({{"op", "call"}, {"name", name}});
    return client.expect("answer");
}

TEST(Restore, TheIdAndTokenOfALostAccountNeverMeanAnotherPlayer) {
    TestHost host;
    TestClient{host}.login("an earlier player");
    back_up(host);
    const Json ann = TestClient{host}.login("ann");
    restore(host);
    for (const char* name : {"bob", "cat"}) {
        EXPECT_NE(TestPlayer(host, name).id, ann["player"]);
        TestClient returning{host};
        returning.send({{"op", "login"}, {"token", ann["token"]}});
        expect_error(returning, "bad_credentials");
        expect_refusal(host, {"player", "show", "--id", ann["player"].dump()}, "there is no player");
        host.restart();
    }
    expect_books(host, 3000);
}

TEST(Restore, APlayerWhoIsOnlineKeepsNeitherTheItemNorTheDebtOfALostPurchase) {
    const TestHost host;
    TestPlayer ann{host, "ann"};
    back_up(host);
    EXPECT_EQ(call(ann, "BuyBoots")["fields"]["boots"], 1);
    restore(host);

    const Json bought = call(ann, "BuyBoots");
    EXPECT_EQ(bought["fields"]["boots"], 1);
    EXPECT_EQ(bought["coins"], 800);
    expect_books(host, 800);
}

/// The restore is noticed only by a count that has risen since the backup.
void await_pulses(const TestHost& host) {
    const auto pulses = [&] {
        const Json counters = host.redis({"KEYS", "rs:pulse:*"});
        return counters.empty() ? 0 : std::stoi(host.redis({"GET", counters[0]}).get<std::string>());
    };
    EXPECT_TRUE(eventually([&, before = pulses()] { return pulses() >= before + 2; }));
}

TEST(Restore, CallsOffOnlyTheMatchesInWhichAFeeOrAResultWasUndone) {
    const TestHost host{
        {.config =
             "modes.left = {game = 'scoring', fee = 100}\nmodes.joined = {game = 'scoring', fee = 100}\n"
             "modes.calm = {game = 'scoring', fee = 100}",
         .binary = scoring_host().binary}};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    TestPlayer cat{host, "cat"};
    TestPlayer dan{host, "dan"};
    TestPlayer eve{host, "eve"};
    ann.play("left");
    bob.play("left");
    cat.play("joined");
    eve.play("calm");
    back_up(host);
    leave(bob);
    dan.play("joined");
    await_pulses(host);
    restore(host);

    for (TestPlayer* stayed : {&ann, &cat})
        stayed->expect("refunded", {{"reason", "closed_by_operator"}, {"coins", 1000}});
    score(eve, 100, 100);
    EXPECT_EQ(leave(eve)["coins"], 1000);
    EXPECT_TRUE(eventually([&] { return host.audit()["open_escrows"] == 0; }));
    expect_books(host, 5000);
}

TEST(Restore, EveryGateSignsWithTheSameKeyAfterRedisIsEmptied) {
    TestHost host{{.flags = {"--gates", "2"}}};
    const auto reads = [&] {
        const std::string statistics = host.redis({"INFO", "commandstats"});
        const std::size_t at = statistics.find("cmdstat_get:calls=");
        return at == std::string::npos ? 0 : std::stoi(statistics.substr(statistics.find('=', at) + 1));
    };
    host.redis({"FLUSHALL"});
    EXPECT_TRUE(eventually([&] { return host.redis({"EXISTS", "rs:signing-key"}) == 1; }));
    EXPECT_TRUE(eventually([&, before = reads()] { return reads() >= before + 8; }));
    Json token = TestClient{host}.login("ann")["token"];
    host.kill(Address::gate(0));
    for (int visit = 0; visit < 10; ++visit) {
        TestClient returning{host};
        returning.send({{"op", "login"}, {"token", token}});
        token = returning.expect("logged_in")["token"];
    }
}

TEST(Restore, AnIdlePlayerHearsOfItAndPlaysAgainUnderTheSameTicketNumbers) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    back_up(host);
    earn(ann, 50);
    await_pulses(host);
    restore(host);

    ann.expect("resumed", {{"coins", 1000}});
    earn(ann, 20);
    expect_books(host, 1010);
}

TEST(Restore, ALaterLoginStillWinsOverASessionThatRedisHasForgotten) {
    const TestHost host;
    TestClient{host}.login("ann");
    back_up(host);
    TestClient{host}.login("ann");
    TestClient phone{host};
    const Json forgotten = phone.login("ann");
    restore(host);
    // Session numbers count seconds, and three logins have run ahead of the clock.
    std::this_thread::sleep_for(4s);

    TestPlayer tablet{host, "ann"};
    phone.expect("kicked", {{"reason", "logged_in_elsewhere"}});
    tablet.send({{"op", "logout"}});
    tablet.expect("kicked", {{"reason", "logged_out"}});
    phone.send({{"op", "login"}, {"token", forgotten["token"]}});
    expect_error(phone, "bad_credentials");
}

TEST(Restore, AnEmptiedRedisGivesAPlayerInAMatchANewAccountAndPaysNobody) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 500, 500);
    host.redis({"FLUSHALL"});
    ann.send({{"op", "leave"}});

    const Json again = ann.expect("resumed");
    EXPECT_NE(again["player"], ann.id);
    EXPECT_TRUE(eventually([&] { return host.status()["unconfirmed_results"] == 0; }));
    expect_books(host, 1000);
}

}  // namespace
}  // namespace ringside::test
