#pragma once

#include <atomic>
#include <memory>

#include "config/config.h"
#include "io/event_loop.h"
#include "persist/redis/link.h"
#include "persist/redis/setup.h"

namespace ringside {

class RedisNode;

/// What the connections of one RedisClient share.
struct RedisSetting {
    EventLoop& loop;
    RedisEndpoint endpoint;
    RedisAccess access;
    /// While this is true, problems are thrown and not logged.
    bool is_starting = false;
    /// Where the process shows the state to its operator. Null: nowhere.
    std::atomic<RedisState>* shown_state = nullptr;
};

/// Finds the server for each command: the only one, the primary that Sentinels name, or a shard of a Cluster.
class RedisTopology : public RedisLink {
public:
    /// As RedisClient::poll.
    virtual TimePoint poll(TimePoint now) = 0;
    /// A connection that is not ready yet. Null once every command has a server.
    [[nodiscard]] virtual const RedisNode* obstacle() const = 0;
    /// The worst state of any server that has data.
    [[nodiscard]] virtual RedisState state() const = 0;
};

std::unique_ptr<RedisTopology> follow_sentinels(const RedisSetting& setting);
std::unique_ptr<RedisTopology> follow_cluster(const RedisSetting& setting);

}  // namespace ringside
