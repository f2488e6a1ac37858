#include <gmock/gmock.h>

#include "support/test_client.h"

namespace ringside::test {
namespace {

TEST(Doctor, PassesARunningHost) {
    const TestHost host;
    const Outcome outcome = Subprocess{{standard_binary(), "doctor", "--dir", host.directory()}}.finish();
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, testing::ContainsRegex("ok +configuration +/.*config.toml"));
}

TEST(Doctor, ReportsEveryProblemAndFails) {
    TempDirectory folder;
    const std::string config = folder.write("host.toml", "listen.address = '0.0.0.0'\nredis.url = 'unix://" +
                                                             (folder.path() / "absent.sock").string() + "'");
    const Outcome outcome = Subprocess{{standard_binary(), "doctor", "--config", config}}.finish();
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, testing::ContainsRegex("failure +redis .*absent.sock"));
    EXPECT_THAT(outcome.output, testing::ContainsRegex("failure +certificates .*Set tls_certificate"));
    EXPECT_THAT(outcome.output, testing::ContainsRegex("ok +io_uring"));
}

}  // namespace
}  // namespace ringside::test
