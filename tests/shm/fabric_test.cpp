#include "shm/fabric.h"

#include <gmock/gmock.h>
#include <poll.h>

#include <random>

#include "bench/harness/forked.h"
#include "support/eventually.h"
#include "support/temp_directory.h"

namespace ringside {
namespace {

using bench::Forked;
using bench::Shared;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Address gate = Address::gate(0);
constexpr Address logic = Address::logic(0);
constexpr Address room = Address::room(0);
constexpr TimePoint at_once{};

/// A process whose records are text. It hears a peer's start as "started".
class Peer final : public Service {
public:
    Peer(const RunDirectory& run, Address self, unsigned logics = 1) : fabric_(run, logics, self) {
        fabric_.publish();
    }

    Fabric& fabric() { return fabric_; }

    void say(Address to, std::string_view text, TimePoint needed_by = at_once) {
        fabric_.outbox(to).send(RecordKind::control, {bytes_of(text)}, needed_by);
        fabric_.publish();
    }

    std::vector<std::string> listen() {
        fabric_.receive(*this);
        fabric_.publish();
        return std::exchange(heard_, {});
    }

    /// With no timer, so a lost wake-up is for ever.
    void sleep() {
        if (!fabric_.prepare_to_sleep(never)) return;
        wait_for_waker(-1);
        fabric_.note_awake();
    }

    bool was_woken() { return wait_for_waker(0); }

    /// Takes what has come, and tells peers that it sleeps. The caller goes on.
    void pretend_to_sleep(TimePoint until) {
        listen();
        fabric_.waker().silence();
        ASSERT_TRUE(fabric_.prepare_to_sleep(until));
    }

    void on_peer_started(Address /*peer*/) override { heard_.emplace_back("started"); }
    void on_record(Address /*from*/, Record record) override { heard_.emplace_back(text_of(record.bytes)); }
    void on_turn() override {}
    [[nodiscard]] TimePoint next_deadline() const override { return never; }

private:
    bool wait_for_waker(int timeout_ms) {
        pollfd waker{.fd = fabric_.waker().fd(), .events = POLLIN};
        const bool rang = ::poll(&waker, 1, timeout_ms) == 1;
        fabric_.waker().silence();
        return rang;
    }

    Fabric fabric_;
    std::vector<std::string> heard_;
};

class FabricOfAHost : public testing::Test {
protected:
    void TearDown() override { run.remove(); }

    test::TempDirectory data;
    RunDirectory run = RunDirectory::prepare(data.path());
};

/// A gate and a room in their own processes pass one number back and forth.
class Rally : public FabricOfAHost {
protected:
    void serve() const {
        Peer peer{run, gate};
        peer.say(room, std::to_string(*rounds));
        for (;; peer.sleep()) {
            for (const std::string& text : peer.listen()) {
                const bool answered = text == std::to_string(*rounds);
                if (answered) ++*rounds;
                if (answered || text == "started") peer.say(room, std::to_string(*rounds));
            }
        }
    }

    void echo() const {
        Peer peer{run, room};
        for (std::minstd_rand random{rounds->load() + 1};; peer.sleep()) {
            for (const std::string& text : peer.listen()) {
                if (text != "started") peer.say(gate, text);
            }
            // So that the next number comes before, while and after it falls asleep.
            for (const TimePoint until = Clock::now() + random() % 20'000 * 1ns; Clock::now() < until;) {
            }
        }
    }

    [[nodiscard]] bool goes_on_for(unsigned more) const {
        const unsigned goal = *rounds + more;
        return test::eventually([&] { return *rounds >= goal; });
    }

    Shared<std::atomic<unsigned>> rounds;
};

TEST_F(Rally, NoWakeUpIsLost) {
    const Forked server{[&] { serve(); }};
    const Forked echoer{[&] { echo(); }};
    for (int stretch = 0; stretch < 10; ++stretch) ASSERT_TRUE(goes_on_for(2000)) << "round " << *rounds;
}

TEST_F(Rally, WakeUpsWorkAgainAfterEitherSideIsKilled) {
    const std::array<std::function<void()>, 2> parts{[&] { serve(); }, [&] { echo(); }};
    std::array players{std::make_unique<Forked>(parts[0]), std::make_unique<Forked>(parts[1])};
    std::mt19937 random{1};
    for (int kill = 0; kill < 60; ++kill) {
        const std::size_t victim = random() % 2;
        ASSERT_TRUE(players.at(victim)->kill());
        players.at(victim) = std::make_unique<Forked>(parts.at(victim));
        ASSERT_TRUE(goes_on_for(50)) << "kill " << kill;
    }
}

TEST_F(FabricOfAHost, PatientRecordWakesOnlyAPeerThatWouldLookTooLate) {
    Peer sender{run, gate};
    Peer sleeper{run, room};
    sender.listen();
    const TimePoint alarm = Clock::now() + 1h;
    sleeper.pretend_to_sleep(alarm);

    sender.say(room, "patient", alarm);
    EXPECT_FALSE(sleeper.was_woken());
    sender.say(room, "urgent", alarm - 1ms);
    EXPECT_TRUE(sleeper.was_woken());
    sender.say(room, "urgent too");
    EXPECT_FALSE(sleeper.was_woken()) << "one wake-up is enough";
    EXPECT_THAT(sleeper.listen(), ElementsAre("patient", "urgent", "urgent too"));
}

TEST_F(FabricOfAHost, RecordForAnAwakePeerKeepsItFromSleeping) {
    Peer sender{run, gate};
    Peer receiver{run, room};
    sender.listen();
    receiver.listen();

    sender.say(room, "news");
    EXPECT_FALSE(receiver.was_woken());
    EXPECT_FALSE(receiver.fabric().prepare_to_sleep(never));
}

TEST_F(FabricOfAHost, StartingProcessWakesAPeerThatItsPredecessorMeantToWake) {
    Peer sleeper{run, room};
    sleeper.pretend_to_sleep(never);
    // As left by a sender that was killed just before it rang.
    sleeper.fabric().note_awake();

    const Peer successor{run, gate};
    EXPECT_TRUE(sleeper.was_woken());
}

TEST_F(FabricOfAHost, StartIsHeardBetweenTheRecordsOfTwoLives) {
    Peer receiver{run, room};
    for (const char* text : {"first life", "second life"}) {
        Forked sender{[&] {
            Peer peer{run, gate};
            peer.say(room, text);
            peer.fabric().outbox(room).send(RecordKind::control, {bytes_of("unpublished")}, at_once);
            ::raise(SIGKILL);
        }};
        ASSERT_EQ(sender.wait(), 128 + SIGKILL);
    }
    EXPECT_THAT(receiver.listen(), ElementsAre("started", "first life", "started", "second life"));
}

TEST_F(FabricOfAHost, RecordsWaitForAPeerThatHasNeverRun) {
    Peer sender{run, gate};
    sender.say(room, "early");
    EXPECT_THAT(Peer(run, room).listen(), ElementsAre("started", "early"));
}

TEST_F(FabricOfAHost, GateReadsRoomsBeforeLogic) {
    Peer receiver{run, gate};
    Peer from_logic{run, logic};
    Peer from_room{run, room};
    receiver.listen();

    from_room.say(gate, "last move");
    from_logic.say(gate, "settled");
    EXPECT_THAT(receiver.listen(), ElementsAre("last move", "settled"));
}

TEST_F(FabricOfAHost, StalledPeerDoesNotHoldUpAnother) {
    Peer sender{run, gate};
    const Peer stalled{run, room};
    Peer other{run, logic};
    while (sender.fabric().backlog(room) == 0) sender.say(room, std::string(10'000, 'x'));

    sender.say(logic, "hello");
    EXPECT_THAT(other.listen(), testing::Contains("hello"));
    EXPECT_TRUE(sender.fabric().publish());
}

TEST_F(FabricOfAHost, EpochRisesAtEveryStartOfThatProcessAlone) {
    Peer bystander{run, room};
    for (unsigned start = 1; start <= 3; ++start) {
        Forked process{[&] { const Peer peer{run, gate}; }};
        const int pid = process.pid();
        ASSERT_EQ(process.wait(), 0);
        EXPECT_EQ(bystander.fabric().host_status().entry(gate).epoch, start);
        EXPECT_EQ(bystander.fabric().host_status().entry(gate).pid, pid);
    }
    EXPECT_EQ(bystander.fabric().entry().epoch, 1U);
}

TEST_F(FabricOfAHost, SecondHolderOfARoleIsRefusedUntilTheFirstIsDead) {
    const HostStatus host_status = HostStatus::open_or_create(run, 1);
    Forked holder{[&] {
        for (Peer peer{run, room};;) peer.sleep();
    }};
    ASSERT_TRUE(test::eventually([&] { return host_status.entry(room).epoch == 1; }));

    EXPECT_THAT([&] { Peer(run, room); }, ThrowsMessage<Failure>(HasSubstr("room-0 is already running")));
    EXPECT_EQ(host_status.entry(room).epoch, 1U);
    ASSERT_TRUE(holder.kill());
    EXPECT_EQ(Peer(run, room).fabric().entry().epoch, 2U);
}

TEST_F(FabricOfAHost, AnotherNumberOfLogicShardsIsRefused) {
    const Peer first{run, gate};
    EXPECT_THAT([&] { Fabric(run, 2, room); }, ThrowsMessage<Failure>(HasSubstr("1 logic shards")));
}

TEST_F(FabricOfAHost, NoRecordReachesAPlayersFormerShardAfterResharding) {
    {
        Peer old_logic{run, logic};
        Peer old_room{run, room};
        old_room.say(logic, "a result");
        old_logic.say(room, "a request");
    }
    reshard(run, HostStatus::open(run), 2);
    Peer new_logic{run, logic, 2};
    EXPECT_THAT(new_logic.listen(), ElementsAre());
    EXPECT_THAT(Peer(run, room, 2).listen(), testing::Contains("a request"));
}

class SegmentFile : public FabricOfAHost {
protected:
    static constexpr std::streamoff magic_offset = 0;
    static constexpr std::streamoff layout_offset = 8;

    void SetUp() override {
        Segment::open_or_create(path, 256, [](std::span<std::uint8_t> bytes) { bytes[0] = 42; });
    }

    void overwrite(std::streamoff offset, std::uint32_t value) const {
        std::fstream{path}.seekp(offset) << text_of(object_bytes(value));
    }

    void expect_refused(const std::string& reason, std::size_t size = 256) const {
        EXPECT_THAT([&] { Segment::open_or_create(path, size); }, ThrowsMessage<Failure>(HasSubstr(reason)));
    }

    std::filesystem::path path = run.path() / "segment";
};

TEST_F(SegmentFile, OutlivesItsMakerAndIsInitialisedOnce) {
    const auto again = [](std::span<std::uint8_t> bytes) { bytes[0] = 7; };
    EXPECT_EQ(Segment::open_or_create(path, 256, again).bytes()[0], 42);
}

TEST_F(SegmentFile, IsPrivateToItsUser) {
    using std::filesystem::perms;
    EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(SegmentFile, MakerKilledWhileInitialisingLeavesNothing) {
    std::filesystem::remove(path);
    Forked maker{[&] { Segment::open_or_create(path, 256, [](auto /*bytes*/) { ::raise(SIGKILL); }); }};
    ASSERT_EQ(maker.wait(), 128 + SIGKILL);
    EXPECT_TRUE(std::filesystem::is_empty(run.path()));
}

TEST_F(SegmentFile, AnotherLayoutIsRefused) {
    overwrite(layout_offset, layout_version + 1);
    expect_refused("has shared-memory layout " + std::to_string(layout_version + 1));
}

TEST_F(SegmentFile, AnotherSizeIsRefused) { expect_refused("wrong size", 512); }

TEST_F(SegmentFile, ForeignFileIsRefused) {
    overwrite(magic_offset, 0);
    expect_refused("not a Ringside segment");
}

TEST_F(SegmentFile, TruncatedFileIsRefused) {
    for (const std::size_t size : {200, 10}) {
        std::filesystem::resize_file(path, size);
        expect_refused("not a Ringside segment");
    }
}

}  // namespace
}  // namespace ringside
