#include <gmock/gmock.h>

#include <csignal>
#include <random>

#include "net/wire_client.h"
#include "support/certificate.h"
#include "support/test_client.h"

namespace ringside::test {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

const std::string with_websocket = "[listen]\nwebsocket_port = 0\n";

std::string get_request(const std::string& target) {
    return "GET " + target + " HTTP/1.1\r\nHost: x\r\n\r\n";
}

std::string upgrade_with(std::string_view part, std::string_view replacement) {
    std::string request{upgrade_request};
    return request.replace(request.find(part), part.size(), replacement);
}

int close_code_of(const WireClient::WebSocketFrame& frame) {
    const Bytes payload = bytes_of(frame.payload);
    return frame.first_byte == 0x88 && payload.size() >= 2 ? payload[0] << 8 | payload[1] : -1;
}

TEST(WebSocket, TheReadyLineNamesThePort) {
    TempDirectory folder;
    Subprocess up{{standard_binary(), "up", "--dir", folder.path() / "data", "--port", "0", "--config",
                   folder.write("ringside.toml", with_websocket)}};
    const std::string ready = up.read_line().value_or("");
    const std::string port = ready.substr(ready.find(" websocket=") + 11);
    WireClient{static_cast<std::uint16_t>(std::stoi(port))}.upgrade();
    up.signal(SIGTERM);
    EXPECT_EQ(up.finish().status, 0);
}

TEST(WebSocket, ALoginMayBeCutAnywhereWithPingsBetweenItsFragments) {
    const TestHost host{{.config = with_websocket}};
    const std::string login = login_frames("ann");
    const std::string stream = std::string{upgrade_request} + websocket_frame(0x82, login.substr(0, 3)) +
                               websocket_frame(0x02, login.substr(3, 21)) + websocket_frame(0x89, "there?") +
                               websocket_frame(0x00, "") + websocket_frame(0x80, login.substr(24));
    for (const std::size_t piece : {std::size_t{1}, std::size_t{11}, stream.size()}) {
        WireClient client{websocket_port(host)};
        for (std::size_t at = 0; at < stream.size(); at += piece) client.write(stream.substr(at, piece));

        // The key and its answer are the example of RFC 6455.
        EXPECT_THAT(client.read_head(), HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
        std::map<int, std::string> payloads;
        while (payloads.size() < 2) {
            const auto frame = client.read_websocket_frame();
            payloads[frame.first_byte] = frame.payload;
        }
        EXPECT_EQ(payloads[0x8A], "there?");
        EXPECT_EQ(first_message<wire::LoggedInT>(payloads[0x82]).coins, 1000);

        client.write(websocket_frame(0x88, "\x03\xE8"));
        EXPECT_EQ(close_code_of(client.read_websocket_frame()), 1000);
        EXPECT_EQ(client.read_to_end(), "");
    }
}

TEST(WebSocket, ABadFrameClosesThatConnectionAloneWithACodeAndAReason) {
    const TestHost host{{.config = with_websocket}};
    TestClient bystander{host};
    bystander.login("bystander");
    std::string empty_frames;
    for (int count = 0; count < 5000; ++count) empty_frames += websocket_frame(0x82, "");
    const std::vector<std::tuple<std::string, int, std::string>> cases{
        {websocket_frame(0x81, "hello"), 1003, "not text"},
        {"\x82\x02hi", 1002, "mask"},
        {"\x82\xFF" + std::string(8, '\xFF') + "mask", 1009, "1 MiB"},
        {std::string{"\x82\xFF\0\0\0\0\0\x10\0\x01mask", 14}, 1009, "1 MiB"},
        {websocket_frame(0xC2, "x"), 1002, "extension"},
        {websocket_frame(0x83, "x"), 1002, "opcode"},
        {websocket_frame(0x80, "x"), 1002, "out of order"},
        {websocket_frame(0x02, "x") + websocket_frame(0x82, "x"), 1002, "out of order"},
        {websocket_frame(0x09, "x"), 1002, "control frame"},
        {websocket_frame(0x89, std::string(126, 'x')), 1002, "control frame"},
        {empty_frames, 1008, "too many"},
    };
    for (const auto& [bytes, code, reason] : cases) {
        WireClient client{websocket_port(host)};
        client.upgrade();
        client.write(bytes);
        const auto frame = client.read_websocket_frame();
        EXPECT_EQ(close_code_of(frame), code) << reason;
        EXPECT_THAT(frame.payload, HasSubstr(reason));
        EXPECT_EQ(client.read_to_end(), "");
    }
    bystander.send({{"op", "profile"}});
    bystander.expect("profile");
    EXPECT_TRUE(bystander.take("disconnected").is_null());
}

TEST(WebSocket, TheGatesOwnRefusalComesBeforeTheCloseFrame) {
    const TestHost host{{.config = with_websocket}};
    WireClient client{websocket_port(host)};
    client.upgrade();
    client.write(websocket_frame(0x82, std::string(300, '\x7F')));
    EXPECT_EQ(first_message<wire::ErrorT>(client.read_websocket_frame().payload).code,
              wire::ErrorCode::frame_too_large);
    EXPECT_EQ(close_code_of(client.read_websocket_frame()), 1000);
}

TEST(WebSocket, ABadUpgradeGetsAnHttpRefusal) {
    const TestHost host{{.config = with_websocket}};
    const std::vector<std::pair<std::string, std::string>> cases{
        {upgrade_with("Version: 13", "Version: 8"), "426"},
        {upgrade_with("dGhlIHNh", ""), "400"},
        {upgrade_with("dGhl", "!!!!"), "400"},
        {upgrade_with("keep-alive, Upgrade", "close"), "400"},
        {upgrade_with("HTTP/1.1", "HTTP/1.0"), "400"},
        {upgrade_with("Host: localhost", "Host: localhost\r\nContent-Length: 5"), "400"},
        {upgrade_with("GET /", "GET /chat"), "404"},
        {upgrade_with("GET", "POST"), "405"},
        {upgrade_with("localhost", std::string(17'000, 'x')), "431"},
        {get_request("/"), "426"},
        {"what?\r\n\r\n", "400"},
        {login_frames("ann"), "400"},
    };
    for (const auto& [request, status] : cases)
        EXPECT_THAT(answer_to(websocket_port(host), request), StartsWith("HTTP/1.1 " + status))
            << request.substr(0, 200);
}

TEST(WebSocket, ARequestOrALoginThatNeverEndsTimesOut) {
    const TestHost host{{.config = with_websocket + "[timeouts]\nlogin_s = 1"}};
    WireClient upgraded{websocket_port(host)};
    upgraded.upgrade();
    EXPECT_THAT(answer_to(websocket_port(host), "GET / HT"), StartsWith("HTTP/1.1 408"));
    EXPECT_EQ(first_message<wire::ErrorT>(upgraded.read_websocket_frame().payload).code,
              wire::ErrorCode::timed_out);
}

TEST(WebSocket, AFullGateAnswers503) {
    const TestHost host{{.config = with_websocket + "[limits]\nconnections_per_gate = 1"}};
    TestClient ann{host};
    ann.login("ann");
    EXPECT_THAT(answer_to(websocket_port(host), upgrade_request), StartsWith("HTTP/1.1 503"));
}

TEST(WebSocket, BotsPlayOnEveryGateAndARestartedGateServesThePortAgain) {
    TestHost host{{.config = with_websocket, .flags = {"--gates", "2"}}};
    host.kill(Address::gate(1));
    ASSERT_NE(host.pid(Address::gate(1)), 0);
    const Outcome bots = run_program({host.binary(), "bots", "--websocket", "--connect",
                                      "127.0.0.1:" + std::to_string(websocket_port(host)), "--players", "30",
                                      "--seconds", "2", "--rate", "10", "--json"});
    ASSERT_EQ(bots.status, 0) << bots.errors;
    EXPECT_EQ(Json::parse(bots.output)["settled"], 30);
    EXPECT_GT(Json::parse(bots.output)["received"], 0);
}

TEST(WebRoot, ServesItsFilesWithTheirTypesAndNothingElse) {
    TempDirectory folder;
    std::filesystem::create_directories(folder.path() / "web/sub");
    folder.write("web/index.html", "<p>top");
    folder.write("web/sub/a b.wasm", "code");
    folder.write("web/.hidden", "secret");
    std::filesystem::create_symlink(folder.write("outside.txt", "secret"), folder.path() / "web/link.txt");
    const TestHost host{{.config = with_websocket + "web_root = '" + (folder.path() / "web").string() + "'"}};
    const auto get = [&](const std::string& target) {
        return answer_to(websocket_port(host), get_request(target));
    };

    EXPECT_THAT(get("/?mode=free"),
                AllOf(StartsWith("HTTP/1.1 200"), HasSubstr("Content-Type: text/html"),
                      HasSubstr("X-Content-Type-Options: nosniff"), EndsWith("\r\n\r\n<p>top")));
    EXPECT_THAT(get("/sub/a%20b.wasm"),
                AllOf(HasSubstr("Content-Type: application/wasm\r\n"), EndsWith("code")));
    EXPECT_THAT(answer_to(websocket_port(host), "HEAD / HTTP/1.1\r\n\r\n"),
                AllOf(HasSubstr("Content-Length: 6\r\n"), EndsWith("\r\n\r\n")));
    for (const char* target :
         {"/../outside.txt", "/%2e%2e/outside.txt", "/link.txt", "/.hidden", "/sub", "/%", "/%zz"})
        EXPECT_THAT(get(target), StartsWith("HTTP/1.1 404")) << target;
    WireClient{websocket_port(host)}.upgrade();
}

TEST(WebRoot, ALargeFileReachesASlowReaderWholeOverTls) {
    TempDirectory folder;
    std::string content(std::size_t{12} << 20, '\0');
    std::ranges::generate(content,
                          [random = std::minstd_rand{1}]() mutable { return static_cast<char>(random()); });
    folder.write("large.bin", content);
    const Certificate certificate;
    const TestHost host{{.config = with_websocket + certificate.keys() + "web_root = '" +
                                   folder.path().string() + "'\n[timeouts]\nlogin_s = 3"}};
    WireClient client{websocket_port(host)};
    client.start_tls();
    client.write(get_request("/large.bin"));
    client.read_head();

    // The reader waits until the gate has timed out a later connection.
    EXPECT_EQ(answer_to(host.port(), ""), "");
    EXPECT_TRUE(client.read_to_end() == content);
}

}  // namespace
}  // namespace ringside::test
