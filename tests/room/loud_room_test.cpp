// A heavy, loud or large room slows only itself, and loses nothing.
#include "support/play.h"
#include "world/paths/noise_map.h"

namespace ringside::test {
namespace {

void send_word(RawClient& client, std::uint32_t number, std::string_view word) {
    client.send(wire::InputT{.number = number, .payload = {word.begin(), word.end()}});
}

std::deque<RawClient> log_in_crowd(const TestHost& host, int size) {
    std::deque<RawClient> crowd;
    for (int index = 0; index < size; ++index) crowd.emplace_back(host).log_in(std::to_string(index));
    return crowd;
}

/// Ann's room works hard. Bob's room, in the same process, can tell how much of that work ran before its own.
struct TwoRooms : testing::Test {
    /// Both rooms find their inputs in the ring at once, with Bob's last.
    int jobs_before_bobs_turn(const std::string& job, int count) {
        host.freeze(Address::room(0));
        for (int sent = 0; sent < count; ++sent) say(ann, job);
        profile(ann);
        say(bob, "jobs");
        profile(bob);
        host.thaw(Address::room(0));
        return bob.expect("message")["type"];
    }

    void expect_answers(int first, int last) {
        for (int number = first; number <= last; ++number) ASSERT_EQ(ann.expect("message")["type"], number);
    }

    TestHost host{
        scoring_host("timeouts.watchdog_s = 60\nlimits.inputs_per_second = 10\n"
                     "modes.heavy = {game = 'faulty', room_size = 32}\nmodes.light.game = 'faulty'")};
    TestPlayer ann{host, "ann"};
    TestPlayer bob{host, "bob"};
    Json anns_seat = ann.play("heavy");
    Json bobs_seat = bob.play("light");
};

TEST_F(TwoRooms, AHeavyRoomLetsOthersGoFirstAndItsWaitingInputsSurviveACrash) {
    EXPECT_LT(jobs_before_bobs_turn("toil", 80), 10);
    leave(bob);
    ann.send({{"op", "leave"}});
    expect_answers(1, 10);
    host.kill(Address::room(0));
    expect_answers(11, 80);
    ann.expect("settled");
    EXPECT_TRUE(ann.take("gap").is_null());
}

TEST_F(TwoRooms, ALoudRoomLetsOthersGoFirst) {
    std::deque<RawClient> audience = log_in_crowd(host, 31);
    for (RawClient& listener : audience) listener.play("heavy");
    EXPECT_LT(jobs_before_bobs_turn("shout", 6), 3);
    for (int number = 1; number <= 6; ++number) {
        ASSERT_EQ(ann.expect("message")["type"], 0);
        expect_answers(number, number);
    }
}

TEST_F(TwoRooms, InputsThatPileUpDuringAPauseAreNotRefusedAsAFlood) {
    EXPECT_LT(jobs_before_bobs_turn("toil", 60), 10);
    expect_answers(1, 20);
    // With the first 60, these are more than the burst of 100 that the gate allows.
    for (int sent = 0; sent < 70; ++sent) say(ann, "hello");
    expect_answers(21, 130);
    EXPECT_TRUE(ann.take("error").is_null());
}

/// Ann and 255 bots, on a map where every search is dear.
struct CrowdedMap : testing::Test {
    TempDirectory folder;
    TestHost host{
        scoring_host("timeouts.game_cpu_s = 0.05\ntimeouts.watchdog_s = 60\nreplays.enabled = true\n"
                     "modes.noise = {game = 'faulty', kind = 'team', teams = 1, room_size = 256, "
                     "bot_fill_after_s = 0.1, sight = 1, speed = 1, cells_per_tile = 2, map = '" +
                     folder.write("noise.map", noise_map(600, 4)).string() + "'}")};
    TestPlayer ann{host, "ann"};
    std::string room = ann.play("noise")["room"];
};

TEST_F(CrowdedMap, WhatTheEngineDoesForAHookIsNotBlamedOnTheGame) {
    say(ann, "fidget");
    ann.expect("message", {{"type", 1}});
}

TEST_F(CrowdedMap, RoutesAreNotBlamedOnTheGameWhenTheyAreSearchedRecoveredOrReplayed) {
    say(ann, "stampede");
    ann.expect("message", {{"type", 1}});
    host.kill(Address::room(0));
    say(ann, "hello");
    ann.expect("message", {{"type", 2}});
    EXPECT_EQ(host.run("reload").status, 0);
    leave(ann);

    host.stop();
    const Outcome replay =
        run_program({host.binary(), "replay", host.directory() / "replays" / (room + ".replay")});
    EXPECT_EQ(replay.status, 0) << replay.errors;
}

TEST(BigRoom, AFullTeamMatchWithTheLargestSavedDataSurvivesACrashAndIsSettled) {
    TestHost host{
        scoring_host("timeouts.enter_s = 120\ntimeouts.heartbeat_s = 120\n"
                     "modes.big = {game = 'hoard', kind = 'team', room_size = 256, fee = 10}")};
    std::deque<RawClient> crowd = log_in_crowd(host, max_room_size);
    for (RawClient& player : crowd) player.send(wire::CallT{.game = "hoard"}, 2);
    for (RawClient& player : crowd) player.expect<wire::AnswerT>();
    for (RawClient& player : crowd) player.send(wire::QueueT{.mode = "big"}, 3);
    for (RawClient& player : crowd) {
        const auto seat = player.expect<wire::MatchedT>();
        player.send(wire::EnterT{.room = seat.room, .server = seat.server, .token = seat.token}, 4);
    }
    for (RawClient& player : crowd) player.expect<wire::EnteredT>();

    // A reload takes a checkpoint with every player in it, which the crash must then load.
    EXPECT_EQ(host.run("reload").status, 0);
    host.kill(Address::room(0));
    for (RawClient& player : crowd) send_word(player, 1, "saved KiB");
    for (RawClient& player : crowd) ASSERT_EQ(player.expect<wire::RoomMessagesT>().headers.at(0).type(), 64);
    send_word(crowd.front(), 2, "finish");
    for (RawClient& player : crowd) player.expect<wire::SettledT>();
    expect_books(host, Coins{max_room_size} * 990);
}

}  // namespace
}  // namespace ringside::test
