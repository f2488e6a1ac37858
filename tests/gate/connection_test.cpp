// What a gate does with clients that misbehave.
#include "gate/unknown_frame.h"
#include "support/play.h"

namespace ringside::test {
namespace {

using wire::ErrorCode;

Buffer framed(std::uint32_t declared, Buffer body = {}) {
    const Bytes prefix = object_bytes(declared);
    body.insert(body.begin(), prefix.begin(), prefix.end());
    return body;
}

void expect_closed_with(RawClient& client, ErrorCode code) {
    const auto error = client.expect<wire::ErrorT>();
    EXPECT_EQ(error.code, code) << error.message;
    EXPECT_TRUE(error.fatal);
    EXPECT_TRUE(client.is_closed());
}

TEST(Connection, ABadFrameGetsItsCodeAndEndsThatConnectionAlone) {
    const TestHost host{scoring_host()};
    TestClient bystander{host};
    bystander.login("bystander");
    bystander.play("paid");

    FrameBuilder frames;
    const auto copy = [](Bytes frame) { return Buffer{frame.begin(), frame.end()}; };
    const std::vector<std::pair<Buffer, ErrorCode>> first_frames{
        {framed(0), ErrorCode::malformed_frame},
        {framed(16, Buffer(16, 0xff)), ErrorCode::malformed_frame},
        {framed(UINT32_MAX), ErrorCode::frame_too_large},
        {copy(bytes_of("GET / HTTP/1.1\r\n\r\n")), ErrorCode::frame_too_large},
        {copy(frames.build(wire::HelloT{.version = 99})), ErrorCode::unsupported_version},
        {copy(frames.build(wire::QueueT{.mode = "paid"})), ErrorCode::out_of_turn},
    };
    for (const auto& [bytes, code] : first_frames) {
        RawClient client{host};
        client.write(bytes);
        expect_closed_with(client, code);
    }
    score(bystander, 1, 1);
}

TEST(Connection, ARequestOutOfTurnIsRefusedAndTheSessionGoesOn) {
    const TestHost host{scoring_host()};
    RawClient ann{host};
    ann.log_in("ann");
    ann.play("relay");
    ann.send(wire::LoginT{.device = "the test device of bob"}, 4);
    EXPECT_EQ(ann.expect<wire::ErrorT>().code, ErrorCode::out_of_turn);
    ann.send(wire::InputT{.number = 1, .payload = Buffer(max_input_bytes + 1)});
    EXPECT_EQ(ann.expect<wire::ErrorT>().code, ErrorCode::input_too_large);
    ann.send(wire::InputT{.number = 2, .type = 0xFFFF, .payload = {1}});
    EXPECT_EQ(ann.expect<wire::ErrorT>().code, ErrorCode::bad_input);
    ann.send(wire::InputT{.number = 3, .payload = Buffer(max_input_bytes)});
    EXPECT_EQ(ann.expect<wire::RoomMessagesT>().data.size(), sizeof(PlayerId) + max_input_bytes);
}

TEST(Connection, ARequestFromANewerClientGetsAnErrorAndTheSessionGoesOn) {
    const TestHost host{scoring_host()};
    RawClient ann{host};
    ann.log_in("ann");
    ann.write(frame_of_unknown_type(2));
    EXPECT_FALSE(ann.expect<wire::ErrorT>().fatal);
    EXPECT_EQ(ann.last_request(), 2);
    ann.send(wire::GetProfileT{}, 3);
    EXPECT_EQ(ann.expect<wire::ProfileT>().coins, 1000);
}

TEST(Connection, ManyFramesBehindALoginWaitInTheSocketAndAllArrive) {
    const TestHost host{scoring_host("limits.requests_per_second = 10000")};
    FrameBuilder frames;
    Buffer stream;
    append(stream, frames.build(wire::HelloT{.version = protocol_version}));
    append(stream, frames.build(wire::LoginT{.device = std::string(16, 'd')}, 1));
    for (std::uint32_t request = 2; request < 1000; ++request)
        append(stream, frames.build(wire::PingT{}, request));
    RawClient client{host};
    client.write(stream);
    client.expect<wire::LoggedInT>();
    client.send(wire::PingT{}, 1000);
    for (std::uint32_t request = 2; request <= 1000; ++request) {
        client.expect<wire::PongT>();
        ASSERT_EQ(client.last_request(), request);
    }
}

TEST(Connection, FramesSplitAtEveryByteOrManyInOnePacketGiveTheSameResult) {
    const TestHost host{scoring_host()};
    for (const std::size_t piece : {1, 4096}) {
        FrameBuilder frames;
        Buffer stream;
        append(stream, frames.build(wire::HelloT{.version = protocol_version}));
        append(stream, frames.build(wire::LoginT{.device = std::string(16, 'd') + std::to_string(piece)}, 1));
        append(stream, frames.build(wire::QueueT{.mode = "paid"}, 2));
        append(stream, frames.build(wire::GetProfileT{}, 3));

        RawClient client{host};
        for (std::size_t at = 0; at < stream.size(); at += piece) {
            client.write(Bytes{stream}.subspan(at, std::min(piece, stream.size() - at)));
            std::this_thread::yield();
        }
        EXPECT_EQ(client.expect<wire::LoggedInT>().coins, 1000);
        EXPECT_EQ(client.expect<wire::QueuedT>().coins, 990);
        EXPECT_EQ(client.expect<wire::ProfileT>().coins, 990);
    }
}

TEST(Connection, ARequestOrAnInputThatIsSentAgainTakesEffectOnce) {
    const TestHost host{scoring_host()};
    RawClient ann{host};
    ann.log_in("ann");
    ann.play("paid");
    ann.send(wire::QueueT{.mode = "paid"}, 2);
    EXPECT_EQ(ann.expect<wire::QueuedT>().coins, 990);
    for (const std::uint32_t number : {1, 1, 2, 1})
        ann.send(wire::InputT{.number = number, .payload = {'3'}});
    ann.send(wire::LeaveT{}, 4);
    EXPECT_EQ(ann.expect<wire::SettledT>().coins, 996);
}

TEST(Connection, OneThatIsSilentOrDribblesIsClosedAtItsDeadline) {
    const TestHost host{scoring_host("timeouts.login_s = 2\ntimeouts.heartbeat_s = 0.5")};
    TestClient lively{host};
    lively.login("lively");
    RawClient silent{host};
    RawClient dribbler{host};
    dribbler.log_in("dribbler");
    dribbler.write(framed(10'000));

    EXPECT_TRUE(eventually([&] { return !dribbler.write(Buffer(1)); }));
    expect_closed_with(silent, ErrorCode::timed_out);
    EXPECT_EQ(profile(lively)["coins"], 1000);
    EXPECT_TRUE(lively.take("disconnected").is_null());
}

TEST(Connection, OneThatNeverReadsIsDroppedAndItsRoomLosesNothing) {
    const TestHost host{
        scoring_host("limits = {inputs_per_second = 100000, input_bytes_per_second = "
                     "100000000}\nmodes.relay.flush_ms = 0")};
    RawClient deaf{host, 4096};
    deaf.log_in("deaf");
    deaf.play("relay");
    RawClient talker{host};
    talker.log_in("talker");
    talker.play("relay");

    std::uint32_t number = 0;
    const auto is_dropped = [&] {
        for (int burst = 0; burst < 20; ++burst) {
            talker.send(wire::InputT{.number = ++number, .payload = Buffer(max_input_bytes)});
            EXPECT_EQ(talker.expect<wire::RoomMessagesT>().first, number);
        }
        return host.status()["connections"] == 1;
    };
    EXPECT_TRUE(eventually(is_dropped, 15s));
}

TEST(Connection, ABurstWithinTheLimitsCutsOffNobodyWhoReads) {
    const TestHost host;
    TestClient reader{host};
    reader.login("reader");
    reader.play("relay");
    std::deque<RawClient> senders;
    for (int index = 0; index < 6; ++index) {
        senders.emplace_back(host).log_in("sender " + std::to_string(index));
        senders.back().play("relay");
    }
    for (std::uint32_t number = 1; number <= 39; ++number) {
        for (RawClient& sender : senders)
            sender.send(wire::InputT{.number = number, .payload = Buffer(16'000, 'x')});
    }
    for (int count = 0; count < 6 * 39; ++count) reader.expect("message");
}

TEST(Connection, AFloodIsRefusedAndThenCutOff) {
    const TestHost host{scoring_host()};
    RawClient flooder{host};
    flooder.log_in("flooder");
    flooder.play("relay");
    for (std::uint32_t number = 1; number < 5000; ++number) {
        flooder.send(wire::InputT{.number = number, .payload = {1}});
    }
    EXPECT_EQ(flooder.expect<wire::ErrorT>().code, ErrorCode::rate_limited);
    EXPECT_TRUE(flooder.is_closed());
}

TEST(Connection, AFullGateTellsNewcomersWhenToTryAgainAndKeepsThoseItHas) {
    const TestHost host{scoring_host("limits.connections_per_gate = 1")};
    TestClient ann{host};
    ann.login("ann");
    const auto refusal = RawClient{host}.expect<wire::ErrorT>();
    EXPECT_EQ(refusal.code, ErrorCode::server_full);
    EXPECT_GT(refusal.retry_after_ms, 0);
    EXPECT_EQ(profile(ann)["coins"], 1000);
}

TEST(Connection, AResumeTokenContinuesTheSessionUnlessItWasAltered) {
    const TestHost host{scoring_host("", {"--gates", "2"})};
    const wire::LoggedInT login = RawClient{host}.log_in("ann");
    RawClient again{host};
    again.greet();
    Buffer forged = login.resume_token;
    ++forged.front();
    again.send(wire::ResumeT{.token = forged, .count = 1}, 2);
    EXPECT_EQ(again.expect<wire::ErrorT>().code, ErrorCode::bad_resume_token);
    again.send(wire::ResumeT{.token = login.resume_token, .count = 2}, 3);
    EXPECT_EQ(again.expect<wire::LoggedInT>().player, login.player);
}

}  // namespace
}  // namespace ringside::test
