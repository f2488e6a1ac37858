// The stores on replicas, Sentinel and Cluster.
#include <gmock/gmock.h>

#include "persist/audit/audit.h"
#include "persist/redis/redis_group.h"
#include "persist/redis/replica_guard.h"
#include "persist/redis/reply.h"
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

constexpr const char* key_on_first_shard = "rs:{b}";

RedisEndpoint plain_url(const PortRedis& server) {
    return {.host = "127.0.0.1", .port = server.port, .accept_data_loss = true, .may_have_replicas = true};
}

/// Whether a process that starts now, and so remembers nothing, gets a write to `key` confirmed.
bool confirms(const RedisEndpoint& endpoint, const std::string& key = "rs:mark") {
    Stores stores{endpoint};
    const auto write = [&](auto done) {
        stores.client.send({"SET", key, "1"}, [done](const redisReply* reply) {
            done(reply != nullptr && reply->type == REDIS_REPLY_STATUS);
        });
    };
    return must(stores.await<bool>(write));
}

TEST(Replicas, APrimaryThatHasHadOneConfirmsNothingAloneUntilItIsRetired) {
    PortRedis primary;
    PortRedis replica{primary.as_replica()};
    primary.await_replicas(1);
    ASSERT_TRUE(eventually([&] { return confirms(plain_url(primary)); }));

    replica.redis.kill();
    primary.redis.kill();
    primary.redis.start();
    EXPECT_FALSE(confirms(plain_url(primary)));
    primary.redis.run({"DEL", "rs:replicated"});
    EXPECT_TRUE(confirms(plain_url(primary)));
}

TEST(Replicas, OneThatTheOperatorPromotesTakesOver) {
    PortRedis primary;
    const PortRedis replica{primary.as_replica()};
    primary.await_replicas(1);
    ASSERT_TRUE(eventually([&] { return confirms(plain_url(primary)); }));

    primary.redis.kill();
    replica.redis.run({"REPLICAOF", "NO", "ONE"});
    EXPECT_TRUE(confirms(plain_url(replica)));
}

TEST(Replicas, AFailedOneIsAwaitedOnlyIfAFailoverWouldPreferIt) {
    constexpr unsigned never_promoted = KnownReplica::never_promoted;
    EXPECT_EQ(replicas_to_await({{true, 100}, {true, 100}, {false, 100}}), 2);
    EXPECT_EQ(replicas_to_await({{true, 100}, {false, 10}}), 2);
    EXPECT_EQ(replicas_to_await({{true, never_promoted}, {false, 100}}), 2);
    EXPECT_EQ(replicas_to_await({{false, never_promoted}}), 0);
}

TEST(Replicas, AChargeIsNotConfirmedUntilEveryReplicaHasIt) {
    PortRedis primary;
    PortRedis replica{primary.as_replica()};
    const PortRedis other{primary.as_replica()};
    primary.await_replicas(2);
    Stores stores{plain_url(primary)};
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
    const std::string promoted = "port\n" + std::to_string(group.replica.port);
    ASSERT_TRUE(eventually([&] { return group.ask("MASTER").find(promoted) != std::string::npos; }));
    EXPECT_FALSE(confirms(group.endpoint())) << "the old primary could come back and be promoted";
    group.ask("RESET");
    EXPECT_EQ(insist(stores, &PlayerStore::load, player).record.coins, 990);
    EXPECT_EQ(insist(stores, &PlayerStore::end, refund_of(player, escrow_number(1))).record.coins, 1000);
    EXPECT_EQ(audit(group.endpoint()).mismatches, 0);
}

TEST(Sentinel, APrimaryConfirmsNothingWhileItsOnlyReplicaIsDown) {
    SentinelGroup group;
    group.replica.redis.kill();
    ASSERT_TRUE(eventually([&] { return group.ask("REPLICAS").find("s_down") != std::string::npos; }));
    EXPECT_FALSE(confirms(group.endpoint()));
    group.replica.redis.start();
    EXPECT_TRUE(eventually([&] { return confirms(group.endpoint()); }));
}

TEST(Sentinel, OneThatWithholdsItsReplicasIsRefused) {
    const SentinelGroup group;
    run_program({"redis-cli", "-p", std::to_string(group.sentinel_port), "ACL", "SETUSER", "default",
                 "-sentinel|replicas"});
    EXPECT_THAT([&] { Stores{group.endpoint()}; }, ThrowsMessage<Failure>(HasSubstr("+sentinel|replicas")));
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

TEST(Cluster, AShardConfirmsNothingWhileItsOnlyReplicaHasFailedUntilItIsForgotten) {
    SmallCluster cluster;
    PortRedis& replica = cluster.add_replica();
    const std::string id = replica.redis.run({"CLUSTER", "MYID"});
    ASSERT_TRUE(eventually([&] { return confirms(cluster.endpoint(), key_on_first_shard); }));

    cluster.fail(replica, "slave,fail");
    EXPECT_FALSE(confirms(cluster.endpoint(), key_on_first_shard));

    for (const PortRedis& shard : cluster.shards) shard.redis.run({"CLUSTER", "FORGET", id});
    EXPECT_TRUE(eventually([&] { return confirms(cluster.endpoint(), key_on_first_shard); }));
}

TEST(Cluster, APromotedReplicaConfirmsAloneOnlyIfTheOldPrimaryCannotReplaceIt) {
    SmallCluster cluster;
    PortRedis& replica = cluster.add_replica();
    RedisEndpoint endpoint = cluster.endpoint();
    endpoint.seeds = {{"127.0.0.1", replica.port}};
    cluster.shards[0].redis.kill();
    replica.redis.run({"CLUSTER", "FAILOVER", "TAKEOVER"});
    cluster.fail(cluster.shards[0], "master,fail");
    EXPECT_TRUE(eventually([&] { return confirms(endpoint, key_on_first_shard); }));
    replica.redis.run({"CONFIG", "SET", "cluster-replica-validity-factor", "0"});
    EXPECT_FALSE(confirms(endpoint, key_on_first_shard));
}

TEST(Cluster, AFullShardIsNoticedWhicheverItIs) {
    const SmallCluster cluster;
    std::atomic<RedisState> state{};
    Stores stores{cluster.endpoint()};
    stores.client.show_state_in(state);
    for (const PortRedis& shard : cluster.shards) {
        shard.redis.run({"CONFIG", "SET", "maxmemory", "1"});
        EXPECT_NO_THROW(stores.run_until([&] { return state == RedisState::out_of_memory; }));
        shard.redis.run({"CONFIG", "SET", "maxmemory", "0"});
        EXPECT_NO_THROW(stores.run_until([&] { return state == RedisState::ready; }));
    }
}

TEST(Cluster, APlainUrlIsToldTheRightOne) {
    const SmallCluster cluster;
    EXPECT_THAT([&] { Stores{cluster.shards[0].redis.endpoint()}; },
                ThrowsMessage<Failure>(HasSubstr("redis+cluster://")));
}

}  // namespace
}  // namespace ringside::test
