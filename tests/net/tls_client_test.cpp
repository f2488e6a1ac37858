#include <gmock/gmock.h>

#include "net/wire_client.h"
#include "support/certificate.h"
#include "support/running_bots.h"
#include "support/test_client.h"

namespace ringside::test {
namespace {

using testing::HasSubstr;

HostOptions host_with(const Certificate& certificate) {
    return {.config = "[listen]\nwebsocket_port = 0\n" + certificate.keys()};
}

/// What `ringside client` says as it fails.
std::string complaint_of(const std::string& server, const Arguments& flags) {
    Arguments command{standard_binary(), "client", "--connect", server};
    command.insert(command.end(), flags.begin(), flags.end());
    Subprocess client{command};
    const Outcome outcome = client.finish();
    EXPECT_EQ(outcome.status, 1);
    return outcome.errors;
}

TEST(TlsClient, PlaysAndResumesAfterItsGateDies) {
    const Certificate certificate;
    TestHost host{host_with(certificate)};
    TestClient ann{host, {"--tls", "--ca", certificate.file()}};
    ann.login("ann");
    ann.play("relay");
    // Together these are many records each way.
    const std::string text(16'000, 'x');
    for (int count = 0; count < 8; ++count) ann.send({{"op", "send"}, {"text", text}});
    for (int count = 0; count < 8; ++count) ann.expect("message", {{"text", text}});

    host.kill(Address::gate(0));
    ann.expect("resumed");
    ann.send({{"op", "send"}, {"text", "back"}});
    ann.expect("message", {{"text", "back"}});
}

TEST(TlsClient, RefusesAStrangerAnotherHostsCertificateAndAPlainServer) {
    const Certificate elsewhere{"DNS:elsewhere.example"};
    const Certificate stranger;
    const TestHost host{host_with(elsewhere)};
    const std::string by_name = "localhost:" + std::to_string(host.port());

    EXPECT_THAT(complaint_of(host.endpoint(), {"--tls"}), HasSubstr("cannot be trusted"));
    EXPECT_THAT(complaint_of(host.endpoint(), {"--tls", "--ca", stranger.file()}),
                HasSubstr("cannot be trusted"));
    EXPECT_THAT(complaint_of(host.endpoint(), {"--tls", "--ca", elsewhere.file()}),
                HasSubstr("IP address mismatch"));
    EXPECT_THAT(complaint_of(by_name, {"--tls", "--ca", elsewhere.file()}), HasSubstr("hostname mismatch"));
    EXPECT_THAT(complaint_of(by_name, {"--tls", "--ca", elsewhere.key_file()}),
                HasSubstr("cannot read certificates"));
    EXPECT_THAT(complaint_of(TestHost{}.endpoint(), {"--tls"}), HasSubstr("does not speak TLS"));
}

TEST(TlsClient, RefusesACertificateThatExpiresWhileItIsServed) {
    const Certificate certificate;
    const TestHost host{host_with(certificate)};
    const Certificate brief{"IP:127.0.0.1", 5s};
    certificate.replace_with(brief.file(), brief.key_file());
    ASSERT_TRUE(eventually([&] { return host.log().find("expired at") != std::string::npos; }));
    EXPECT_THAT(complaint_of(host.endpoint(), {"--tls", "--ca", brief.file()}),
                HasSubstr("certificate has expired"));
}

TEST(TlsClient, ResumesItsSessionButGivesUpOnAServerThatItCannotVerify) {
    const Certificate certificate;
    const Certificate stranger;
    TestHost host{host_with(certificate)};
    TestClient ann{host, {"--tls", "--ca", certificate.file()}};
    ann.login("ann");

    // Only a resumed session, which skips the certificate, gets past the stranger's.
    certificate.replace_with(stranger.file(), stranger.key_file());
    host.kill(Address::gate(0));
    ann.expect("resumed");

    // A host that stops cleanly forgets its ticket key.
    host.restart();
    std::string message;
    while (message.find("cannot be trusted") == std::string::npos) message = ann.expect("error")["message"];
    ann.expect("disconnected", {{"reconnecting", false}});
}

TEST(TlsClient, WithoutTlsIsToldToTurnItOn) {
    const Certificate certificate;
    const TestHost host{host_with(certificate)};
    TestClient ann{host};
    EXPECT_THAT(ann.expect("error")["message"].get<std::string>(), HasSubstr("needs TLS"));
}

TEST(TlsClient, ACrowdOfBotsShakesHandsAtOnceOnBothPortsAndLosesNothing) {
    const Certificate certificate;
    const TestHost host{host_with(certificate)};
    const auto crowd_with = [&](Arguments flags) {
        flags.insert(flags.end(), {"--tls", "--ca", certificate.file(), "--players", "100", "--rate", "5"});
        return RunningBots{flags};
    };
    RunningBots over_websocket =
        crowd_with({"--websocket", "--connect", "localhost:" + std::to_string(websocket_port(host))});
    RunningBots over_tcp = crowd_with({"--connect", host.endpoint()});
    for (const RunningBots* bots : {&over_websocket, &over_tcp}) {
        bots->await("entered", 100);
        bots->await("sent", 1000);
    }

    for (const Json& report : {over_tcp.finish(), over_websocket.finish()}) {
        EXPECT_EQ(report["logged_in"], 100);
        EXPECT_GT(report["received"], 0);
        EXPECT_EQ(report["lost"], 0);
        EXPECT_EQ(report["errors"], 0);
    }
}

}  // namespace
}  // namespace ringside::test
