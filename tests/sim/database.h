#pragma once

#include <deque>
#include <memory>

#include "persist/redis_link.h"
#include "persist/test_redis.h"
#include "sim/node.h"

struct redisContext;  // NOLINT(readability-identifier-naming): hiredis names it.

namespace ringside::sim {

/// A real Redis behind one blocking connection, so commands run in the order that the seed gives them.
class Database {
public:
    using Command = std::vector<std::string>;
    /// Null until it has been waited for.
    using Reply = std::shared_ptr<redisReply>;

    Database();

    [[nodiscard]] const RedisEndpoint& endpoint() const { return server_.endpoint(); }
    /// Leaves what a first start finds after its handshake.
    void reset();

    /// Commands leave together when a reply is first needed, which saves round trips and changes no order.
    std::shared_ptr<Reply> submit(const Command& command);
    const redisReply& wait_for(const Reply& reply);
    Reply run(const Command& command);

private:
    test::TestRedis server_{{"--appendonly", "no"}};
    std::unique_ptr<redisContext, void (*)(redisContext*)> context_;
    std::deque<std::shared_ptr<Reply>> unread_;
};

/// One service's link. A command takes effect when it is sent, and its reply comes after a seeded delay.
class DelayedRedis final : public RedisLink {
public:
    DelayedRedis(World& world, const Latency& latency, Database& database, Node& node)
        : world_(world), latency_(latency), database_(database), node_(node) {}

    void send(std::vector<std::string> command, Done done) override;
    [[nodiscard]] bool available() const override { return true; }
    [[nodiscard]] bool is_quiet() const { return waiting_.empty(); }

private:
    struct Waiting {
        std::shared_ptr<Database::Reply> reply;
        Done done;
    };

    void answer_oldest();

    World& world_;
    const Latency& latency_;
    Database& database_;
    Node& node_;
    std::deque<Waiting> waiting_;
    TimePoint last_reply_at_;
};

}  // namespace ringside::sim
