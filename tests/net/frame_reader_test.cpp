#include "net/frame_reader.h"

#include <gmock/gmock.h>

#include "net/tcp/protocol_stack.h"
#include "net/wire_client.h"

namespace ringside::test {
namespace {

std::string with_prefix(std::string_view body) {
    return std::string{text_of(object_bytes(static_cast<std::uint32_t>(body.size())))}.append(body);
}

class Framing : public testing::Test, public TransportListener {
protected:
    ConnectionId on_connected(Transport& /*transport*/, Origin /*origin*/) override { return {}; }
    FrameResult on_frame(ConnectionId /*connection*/, Bytes body) override {
        seen.emplace_back(text_of(body));
        last_body = body.data();
        return std::exchange(next_result, FrameResult::taken);
    }
    void on_framing_error(ConnectionId /*connection*/, wire::ErrorCode code) override {
        seen.emplace_back(EnumNameErrorCode(code));
    }
    void on_closed(ConnectionId /*connection*/) override {}

    void receive(std::string_view bytes) { reader.receive(bytes_of(bytes)); }

    FrameReader reader{*this, ConnectionId{1}};
    FrameResult next_result = FrameResult::taken;
    std::vector<std::string> seen;
    const void* last_body = nullptr;
};

TEST_F(Framing, AWholeFrameIsHandedUpWithoutACopy) {
    const std::string stream = with_prefix("one") + with_prefix("two");
    receive(stream);
    EXPECT_THAT(seen, testing::ElementsAre("one", "two"));
    EXPECT_EQ(last_body, stream.data() + stream.find("two"));
}

TEST_F(Framing, AFrameThatWasLeftComesAgainAfterThePause) {
    next_result = FrameResult::left_and_paused;
    receive(with_prefix("one"));
    receive(with_prefix("two"));
    EXPECT_THAT(seen, testing::ElementsAre("one"));
    reader.resume();
    EXPECT_THAT(seen, testing::ElementsAre("one", "one", "two"));
}

TEST_F(Framing, ATooLargeFrameIsReportedOnlyInItsTurn) {
    next_result = FrameResult::taken_and_paused;
    receive(with_prefix("one") + "\xff\xff\xff\xff");
    EXPECT_THAT(seen, testing::ElementsAre("one"));
    reader.resume();
    EXPECT_THAT(seen, testing::ElementsAre("one", "frame_too_large"));
}

TEST_F(Framing, APausedReaderStopsWantingBytesAndBoundsWhatStillArrives) {
    next_result = FrameResult::taken_and_paused;
    receive(with_prefix("one"));
    EXPECT_TRUE(reader.wants_bytes());
    receive(std::string(4096, 'x'));
    EXPECT_FALSE(reader.wants_bytes());
    receive(std::string(std::size_t{1} << 20, 'x'));
    receive("x");
    EXPECT_THAT(seen, testing::ElementsAre("one", "rate_limited"));
}

TEST_F(Framing, AFrameMaySpanWebSocketMessages) {
    const WebFiles no_files;
    ProtocolStack protocols{reader, false, &no_files};
    const auto scratch = std::make_unique<ProtocolStack::Scratch>();
    const std::string frame = with_prefix("one");
    for (const std::string& piece : {std::string{upgrade_request}, websocket_frame(0x82, frame.substr(0, 5)),
                                     websocket_frame(0x82, frame.substr(5))}) {
        protocols.receive(bytes_of(piece), *scratch, TimePoint{1h});
    }
    EXPECT_THAT(seen, testing::ElementsAre("one"));
}

}  // namespace
}  // namespace ringside::test
