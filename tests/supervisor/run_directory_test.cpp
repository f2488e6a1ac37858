// What becomes of a host's shared memory when it is full, deleted, or taken over by other processes.
#include <sched.h>
#include <sys/mount.h>

#include <csignal>

#include "support/steer.h"

namespace ringside::test {
namespace {

namespace fs = std::filesystem;

Arguments counts(int gates, int logics, int rooms) {
    return {"--gates", std::to_string(gates), "--logics", std::to_string(logics),
            "--rooms", std::to_string(rooms)};
}

/// A small tmpfs in a mount namespace of this process's own.
class FullTmpfs : public testing::Test {
protected:
    void SetUp() override {
        is_mounted = ::unshare(CLONE_NEWNS) == 0 &&
                     ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0 &&
                     ::mount("small", folder.path().c_str(), "tmpfs", 0, "size=24m") == 0;
        if (!is_mounted) GTEST_SKIP() << "mounting a tmpfs needs root";
    }
    void TearDown() override {
        if (is_mounted) ::umount2(folder.path().c_str(), MNT_DETACH);
    }

    [[nodiscard]] HostOptions options(Arguments flags = {}) const {
        flags.insert(flags.end(), {"--run-dir", folder.path() / "run"});
        return scoring_host({}, flags);
    }

    void fill(std::size_t bytes_left) const {
        std::ofstream{filler, std::ios::app}
            << std::string(fs::space(folder.path()).available - bytes_left, 'x');
        ASSERT_EQ(fs::space(folder.path()).available, bytes_left);
    }

    TempDirectory folder;
    fs::path filler = folder.path() / "another-program";
    bool is_mounted = false;
};

TEST_F(FullTmpfs, ANewRoomProcessIsRefusedAndHarmsNobody) {
    const TestHost host{options()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    fill(std::size_t{1} << 20);
    expect_refusal(host, {"room-process", "add"}, "has only 1024 KiB free");
    const Outcome by_hand = host.run("room", {"--index", "1"});
    EXPECT_EQ(by_hand.status, 1);
    EXPECT_THAT(by_hand.errors, testing::HasSubstr("has only 1024 KiB free"));
    score(ann, 1, 1);
    EXPECT_EQ(leave(ann)["coins"], 991);

    fs::remove(filler);
    EXPECT_EQ(steer(host, {"room-process", "add"})["added"], 1);
}

TEST_F(FullTmpfs, AKilledUpStartsAgainWithItsMatchesEveryTime) {
    TestHost host{options()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    for (int round = 1; round <= 3; ++round) {
        fill(0);
        host.crash();
        host.start();
        ann.expect("entered");
        score(ann, 1, round);
    }
    EXPECT_EQ(leave(ann)["coins"], 993);
}

TEST_F(FullTmpfs, AStartWithMoreProcessesIsRefusedAndKeepsTheMatches) {
    TestHost host{options()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    score(ann, 1, 1);
    fill(0);
    host.crash();
    Arguments flags = options(counts(2, 2, 2)).flags;
    flags.insert(flags.end(), {"--config", host.config_file(), "--port", "0"});
    const Outcome refused = host.run("up", flags);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.errors, testing::HasSubstr("tmpfs"));

    host.start();
    ann.expect("entered");
    score(ann, 1, 2);
}

TEST_F(FullTmpfs, AReloadIsRefusedAndChangesNothing) {
    const TestHost host{options()};
    fill(0);
    std::ofstream{host.config_file()} << "modes.paid = {game = 'scoring', fee = 500}";
    expect_refusal(host, {"reload"}, "No space left");
    TestPlayer ann{host, "ann"};
    queue(ann, "paid");
    EXPECT_EQ(ann.expect("queued")["coins"], 990);
}

TEST(RunDirectoryLoss, UpRefundsTheMatchesAndServesAgain) {
    TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    for (const bool keeps_folder : {false, true}) {
        ann.play("paid");
        const std::size_t known = host.log().size();
        const fs::path run = fs::canonical(host.directory() / "run");
        for (const auto& entry : fs::directory_iterator{run}) fs::remove_all(entry);
        if (!keeps_folder) fs::remove(run);
        EXPECT_EQ(ann.expect("refunded")["coins"], 1000);
        ASSERT_TRUE(logs(host, "serving again", known));
        ann.expect("resumed");
    }
    host.kill(Address::room(0));
    ann.play("paid");
    score(ann, 3, 3);
    leave(ann);
    expect_books(host, 993);
    host.up().signal(SIGHUP);
    EXPECT_EQ(host.wait_for_exit().status, 0);
}

TEST(RunDirectoryLoss, ADeletedLinkIsMadeAgainAndEndsNoMatch) {
    const TestHost host{scoring_host()};
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    fs::remove(host.directory() / "run");
    ASSERT_TRUE(eventually([&] { return host.run("status").status == 0; }));
    score(ann, 1, 1);
}

TEST(ProcessCounts, MayRiseAndFallAcrossARestartThatKeepsEveryMatch) {
    TestHost host{host_with_mode("kind = 'novice'", {}, counts(2, 2, 2))};
    std::deque<TestPlayer> players;
    for (int index = 0; index < 6; ++index) players.emplace_back(host, std::to_string(index)).play("game");
    ASSERT_TRUE(eventually([&] { return host.process(Address::room(1))["rooms"] > 0; }));

    int total = 0;
    for (const Arguments& flags : {counts(3, 3, 3), counts(1, 1, 1), counts(1, 2, 1)}) {
        host.crash();
        host.reconfigure(host_with_mode("kind = 'novice'", {}, flags));
        host.start();
        ++total;
        for (TestPlayer& player : players) {
            player.expect("entered");
            score(player, 1, total);
        }
    }
    for (TestPlayer& player : players) EXPECT_EQ(leave(player)["coins"], 993);
    expect_books(host, Coins{6} * 993);
    EXPECT_TRUE(eventually([&] { return host.process(Address::room(1)).is_null(); }));
}

TEST(ProcessCounts, APlayerOfAGateThatIsNotStartedAgainCountsAsDropped) {
    const auto options = [](int gates) {
        return scoring_host("timeouts.reconnect_s = 0.5", counts(gates, 1, 1));
    };
    TestHost host{options(2)};
    std::deque<TestPlayer> players;
    ASSERT_TRUE(eventually([&] {
        players.emplace_back(host, std::to_string(players.size())).play("paid");
        return host.process(Address::gate(1))["connections"] > 0;
    }));
    host.crash();
    players.clear();
    host.reconfigure(options(1));
    host.start();
    EXPECT_TRUE(eventually([&] { return host.audit()["open_escrows"] == 0; }));
}

TEST(LostRooms, AreRefundedAndTheirFilesFreed) {
    const TestHost host{scoring_host("timeouts.watchdog_s = 3")};
    Subprocess by_hand{{host.binary(), "room", "--dir", host.directory(), "--index", "1"}};
    EXPECT_EQ(host.pid(Address::room(1)), by_hand.pid());
    steer(host, {"room-process", "drain", "0"});
    TestPlayer ann{host, "ann"};
    ann.play("paid");
    const fs::path journals = host.directory() / "run/room-1.rooms";
    ASSERT_FALSE(fs::is_empty(journals));

    by_hand.signal(SIGKILL);
    ann.expect("refunded", {{"reason", "room_lost"}, {"coins", 1000}});
    EXPECT_TRUE(logs(host, "freed the files of its 1 lost rooms"));
    EXPECT_FALSE(fs::exists(journals));
}

}  // namespace
}  // namespace ringside::test
