#include <gmock/gmock.h>

#include "config/config_file.h"
#include "support/temp_directory.h"

namespace ringside::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Configuration : public testing::Test {
protected:
    Config read(std::string_view text) { return read_config(folder.write("host.toml", text), catalog); }

    std::string printed(std::string_view text) { return config_as_toml(read(text), Secrets::shown); }

    std::string fault(std::string_view text) {
        try {
            read(text);
        } catch (const Failure& failure) {
            return failure.what();
        }
        return "it was accepted";
    }

    RedisEndpoint redis(const std::string& url) {
        return read("[redis]\nurl = '" + url + "'").redis.value_or(RedisEndpoint{});
    }

    TempDirectory folder;
    Catalog catalog{.games = {{"big_challenge", {}}, {"relay", {}}, {"Tag", {}}}};
};

TEST_F(Configuration, WithNoFileTheHostIsOnLoopbackWithAnHourLongRelay) {
    const Config config = read_config({}, catalog);
    EXPECT_EQ(config.listen.address, "127.0.0.1");
    EXPECT_FALSE(config.redis);
    EXPECT_TRUE(config.modes.contains("free"));
    const Mode& relay = config.modes.at("relay");
    EXPECT_EQ(relay.room_size, 20);
    EXPECT_EQ(relay.fee, 0);
    EXPECT_EQ(relay.duration, 1h);
    EXPECT_EQ(relay.join_until, 30min);
}

TEST_F(Configuration, ModesAreAddedOrChangedKeyByKey) {
    const Config config = read("[modes.relay]\nfee = 10\n[modes.duel]\nroom_size = 2\nduration_s = 0.5");
    EXPECT_EQ(config.modes.at("relay").fee, 10);
    EXPECT_EQ(config.modes.at("relay").duration, 1h);
    EXPECT_EQ(config.modes.at("duel").name, "duel");
    EXPECT_EQ(config.modes.at("duel").duration, 500ms);
    EXPECT_EQ(config.modes.at("duel").join_until, 250ms);
}

TEST_F(Configuration, AFileThatNamesModesOffersOnlyThose) {
    using testing::Key;
    EXPECT_THAT(read("[modes.duel]\nfee = 1").modes, testing::ElementsAre(Key("duel")));
    const Config config = read("[modes.duel]\n[modes.team]");
    EXPECT_THAT(config.modes, testing::ElementsAre(Key("duel"), Key("team")));
    EXPECT_EQ(config.modes.at("team").kind, "team");
    EXPECT_EQ(config.modes.at("team").room_size, 4);
    EXPECT_EQ(printed("[modes]"), printed(""));
    EXPECT_TRUE(read("[modes]").modes.contains("free"));
}

TEST_F(Configuration, AServerWithoutTheStandardGamesHasNoModesOfThem) {
    catalog.games = {{"Tag", {}}};
    EXPECT_TRUE(read("").modes.empty());
    EXPECT_THAT(fault("[modes.duel]\nfee = 1"), HasSubstr("modes.duel: needs the key \"game\""));
}

TEST_F(Configuration, WhatIsPrintedReadsBackTheSame) {
    const std::string once = printed(R"(
        listen = { address = "::1", port = 9 }
        redis.url = "redis://me:p%40ss%2F%25@[::1]:7000/3"
        host.name = "a"
        processes.busy_poll = true
        economy.starting_coins = 1_000_000_000_000_000
        timeouts.enter_s = 1.001
        modes."v1.2" = { game = "Tag", duration_s = 0.333, flush_ms = 0 })");
    EXPECT_THAT(once, AllOf(HasSubstr("enter_s = 1.001\n"), HasSubstr("p%40ss%2F%25@[::1]:7000/3"),
                            HasSubstr("busy_poll = true\n"), HasSubstr("[modes.\"v1.2\"]")));
    EXPECT_EQ(printed(once), once);
}

TEST_F(Configuration, LineEndsAByteOrderMarkAndLetterCaseChangeNothing) {
    EXPECT_EQ(printed("\xEF\xBB\xBF\r\n[Modes.duel]\r\n\r\nFEE = 3\r\nKind = 'Free'\r\ngame = 'tag'\r\n"),
              printed("[modes.duel]\nfee = 3\ngame = 'Tag'\n"));
}

TEST_F(Configuration, AFaultNamesItsFileLineKeyAndFix) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"[timeouts]\nentre_s = 1", "timeouts.entre_s: unknown key. Did you mean \"enter_s\"?"},
        {"[timeouts]\nreconnect = 1", "timeouts.reconnect: unknown key. Did you mean \"reconnect_s\"?"},
        {"[economy]\nzzz = 1", "economy.zzz: unknown key. Choose from: starting_coins"},
        {"\n[timeout]", "timeout: unknown section. Did you mean \"timeouts\"?"},
        {"\nport = 1", "port: unknown here. Move it under [listen]"},
        {"\nlisten = 1", "listen: must be a section"},
        {"[modes]\nfee = 1", "modes.fee: must be a section"},
        {"[listen]\nport = '80'", "listen.port: must be a whole number from 0 to 65535"},
        {"[listen]\naddress = '127.0.0.1:80'", "listen.address: must be an IP address"},
        {"[listen]\nport = 1\nPort = 2", "listen.port: is also given as listen.Port"},
        {"[processes]\ngates = 9", "processes.gates: must be a whole number from 1 to 8"},
        {"[processes]\nbusy_poll = 1", "processes.busy_poll: must be true or false"},
        {"[timeouts]\nenter_s = nan", "timeouts.enter_s: must be a number of seconds from 0.1 to 86400"},
        {"[timeouts]\nenter_s = 1e300", "timeouts.enter_s: must be a number of seconds"},
        {"[modes.a]\nroom_size = 257", "modes.a.room_size: must be a whole number from 1 to 256"},
        {"[modes.a]\nfee = -1", "modes.a.fee: must be a whole number from 0 to 1000000000000000"},
        {"[modes.a]\nfee = 1.5", "modes.a.fee: must be a whole number"},
        {"[modes.a]\ngame = 'realy'",
         R"(modes.a.game: this server has no game "realy". Did you mean "relay"?)"},
        {"[modes.a]\nkind = 'survivor'",
         R"(modes.a.kind: this server has no kind "survivor". Did you mean "survival"?)"},
        {"[modes.a]\njoin_until_s = 181", "modes.a.join_until_s: must not be longer than duration_s"},
        {"\n[modes.'a b']", "modes.a b: a name must have"},
        {"\n[modes.Relay]", "modes.Relay: differs from the built-in mode only in letter case"},
        {"[listen]\nwebsocket_port = -1", "listen.websocket_port: must be a whole number"},
        {"[listen]\ntls_key = 1", "listen.tls_key: must be text"},
        {"[modes.a]\ncells_per_tile = 2", "modes.a.cells_per_tile: needs the key"},
        {"[modes.a]\nteams = 2", "modes.a.teams: needs a kind that has teams"},
        {"[listen]\nport = = 1", "Error while parsing"},
    };
    for (const auto& [text, message] : cases)
        EXPECT_THAT(fault(text), HasSubstr("host.toml, line 2: " + message));
}

TEST_F(Configuration, WhatIsNotASmallFileIsRefused) {
    EXPECT_THROW(read_config(folder.path() / "absent.toml", catalog), Failure);
    EXPECT_THROW(read_config(folder.path(), catalog), Failure);
    EXPECT_THAT(fault(std::string(2'000'000, '\n')), HasSubstr("larger than 1 MiB"));
}

TEST_F(Configuration, ARedisUrlGivesEveryPartOfTheEndpoint) {
    const RedisEndpoint full = redis("redis://me:p@ss%20w:rd@db.example:7000/3");
    EXPECT_EQ(std::tie(full.user, full.password, full.host, full.port, full.database),
              std::tuple("me", "p@ss w:rd", "db.example", 7000, 3U));
    EXPECT_EQ(redis("redis://[::1]/").host, "::1");
    EXPECT_EQ(redis("redis://db").port, 6379);
    EXPECT_EQ(redis("redis://:secret@db").password, "secret");
    EXPECT_EQ(redis("unix:///run/redis.sock").unix_socket, "/run/redis.sock");
    EXPECT_EQ(redis("unix://redis.sock").unix_socket, folder.path() / "redis.sock");
}

TEST_F(Configuration, SentinelAndClusterUrlsArePrintedAsTheyAreRead) {
    const auto printed = [&](const std::string& url) { return redis_url(redis(url), Secrets::shown); };
    EXPECT_EQ(printed("Redis+Sentinel://:pw@a, [::1]:1/main/2"),
              "redis+sentinel://:pw@a:26379,[::1]:1/main/2");
    EXPECT_EQ(printed("redis+cluster://a,b:7001/"), "redis+cluster://a:6379,b:7001");
    EXPECT_THAT(fault("redis.url = 'redis+sentinel://a'"), HasSubstr("the name that the Sentinels give"));
    EXPECT_THAT(fault("redis.url = 'redis+cluster://a/1'"), HasSubstr("only database 0"));
    EXPECT_THAT(fault("redis.url = 'redis://a,b'"), HasSubstr("only Sentinel and Cluster"));
}

TEST_F(Configuration, ThePasswordIsInNoPrintoutAndNoFault) {
    const Config config = read("redis.url = 'redis://me:hunter2@db'");
    EXPECT_THAT(config_as_toml(config, Secrets::hidden), HasSubstr("\"redis://me:***@db:6379\""));
    EXPECT_THAT(config_as_json(config), HasSubstr("\"redis://me:***@db:6379\""));
    for (const std::string url :
         {"redis://:hunter2@", "redis://:hunter2@db:0", "redis://:hunter2@db:70000", "redis://:hunter2@db/x",
          "redisx://:hunter2@db", "hunter2@db", "redis://:hunter2%@db", "redis://me:hunter2"}) {
        EXPECT_THAT(fault("redis.url = '" + url + "'"),
                    AllOf(HasSubstr("redis.url"), Not(HasSubstr("hunter2"))));
    }
}

}  // namespace
}  // namespace ringside::test
