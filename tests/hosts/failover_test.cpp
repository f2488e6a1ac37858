// The stores on replicas, Sentinel and Cluster.
#include <gmock/gmock.h>

#include "hosts/redis_group.h"
#include "persist/audit.h"
#include "persist/stores.h"

namespace ringside::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Sends a step again until its outcome is known, as logic does.
template <class Method, class... Args>
Step insist(Stores& stores, Method method, const Args&... arguments) {
    std::optional<Step> step;
    const auto is_answered = [&] {
        stores.reconnect();
        return (step = stores.attempt(method, arguments...)).has_value();
    };
    if (!eventually(is_answered)) throw Failure{"Redis never answered"};
    return must(step);
}

TEST(Replicas, AChargeIsNotConfirmedUntilEveryReplicaHasIt) {
    PortRedis primary;
    PortRedis replica{{"--replicaof", "127.0.0.1", std::to_string(primary.port)}};
    const PortRedis other{{"--replicaof", "127.0.0.1", std::to_string(primary.port)}};
    ASSERT_TRUE(eventually([&] {
        const std::string info = primary.redis.run({"INFO", "replication"});
        return info.find("state=online") != info.rfind("state=online");
    }));
    Stores stores{
        {.host = "127.0.0.1", .port = primary.port, .accept_data_loss = true, .may_have_replicas = true}};
    PlayerId player{};
    ASSERT_TRUE(eventually(
        [&] { return (player = stores.try_log_in().value_or(Identity{}).player) != PlayerId::none; }));

    replica.redis.freeze();
    const RequestKey request{UINT32_MAX, 1};
    EXPECT_FALSE(stores.attempt(&PlayerStore::charge, player, request, escrow_number(1)));
    ASSERT_EQ(primary.redis.run({"HGET", layout::record_key(player), "coins"}), "990");
    stores.reconnect();
    EXPECT_FALSE(stores.attempt(&PlayerStore::charge, player, request, escrow_number(1)));

    replica.redis.thaw();
    EXPECT_EQ(insist(stores, &PlayerStore::charge, player, request, escrow_number(1)).record.coins, 990);
    EXPECT_EQ(replica.redis.run({"HGET", layout::record_key(player), "coins"}), "990");
}

TEST(Sentinel, AConfirmedChargeSurvivesAFailover) {
    SentinelGroup group;
    Stores stores{group.endpoint()};
    PlayerId player{};
    ASSERT_TRUE(eventually(
        [&] { return (player = stores.try_log_in().value_or(Identity{}).player) != PlayerId::none; }));
    insist(stores, &PlayerStore::charge, player, RequestKey{UINT32_MAX, 1}, escrow_number(1));

    group.primary.redis.kill();
    EXPECT_EQ(insist(stores, &PlayerStore::load, player).record.coins, 990);
    EXPECT_EQ(insist(stores, &PlayerStore::end, refund_of(player, escrow_number(1))).record.coins, 1000);
    EXPECT_EQ(audit(group.endpoint()).mismatches, 0);
}

TEST(Sentinel, AnUnknownNameIsRefusedWithTheFix) {
    const SentinelGroup group;
    RedisEndpoint endpoint = group.endpoint();
    endpoint.service = "other";
    EventLoop loop;
    RedisClient client{loop, endpoint};
    EXPECT_THAT([&] { client.wait_until_ready(2s); },
                ThrowsMessage<Failure>(HasSubstr("no primary named other")));
}

TEST(Cluster, PlayersSpreadOverTheShardsAndFollowAMovingSlot) {
    SmallCluster cluster;
    Stores stores{cluster.endpoint()};
    std::vector<PlayerId> players;
    for (unsigned number = 1; number <= 8; ++number) {
        players.push_back(stores.log_in("the test device " + std::to_string(number)).player);
        EXPECT_EQ(stores.play(players.back(), 1, 25).record.coins, 1015);
    }
    for (const PortRedis& shard : cluster.shards)
        EXPECT_FALSE(shard.redis.list({"KEYS", "rs:*:player"}).empty());

    cluster.move_slot(layout::record_key(players[0]),
                      [&] { EXPECT_EQ(stores.load(players[0]).coins, 1015); });
    EXPECT_EQ(stores.play(players[0], 2, 25).record.coins, 1030);
    const AuditReport report = audit(cluster.endpoint());
    EXPECT_EQ(report.mismatches, 0);
    EXPECT_EQ(report.coins, (7 * 1015) + 1030);
}

TEST(Cluster, APlainUrlIsToldTheRightOne) {
    const SmallCluster cluster;
    EXPECT_THAT([&] { Stores{cluster.shards[0].redis.endpoint()}; },
                ThrowsMessage<Failure>(HasSubstr("redis+cluster://")));
}

}  // namespace
}  // namespace ringside::test
