#include "persist/redis/client.h"

#include "persist/redis/node.h"

namespace ringside {
namespace {

std::unique_ptr<RedisTopology> topology_of(const RedisSetting& setting) {
    const RedisEndpoint& endpoint = setting.endpoint;
    if (endpoint.kind == RedisEndpoint::Kind::sentinel) return follow_sentinels(setting);
    if (endpoint.kind == RedisEndpoint::Kind::cluster) return follow_cluster(setting);
    auto only = std::make_unique<RedisNode>(setting, setting.access);
    if (endpoint.unix_socket.empty()) only->aim_at({{endpoint.host, endpoint.port}});
    return only;
}

}  // namespace

RedisClient::RedisClient(EventLoop& loop, const RedisEndpoint& endpoint, RedisAccess access)
    : setting_{loop, endpoint, access}, topology_(topology_of(setting_)) {}

TimePoint RedisClient::poll(TimePoint now) {
    const TimePoint due = topology_->poll(now);
    if (setting_.shown_state != nullptr)
        setting_.shown_state->store(topology_->state(), std::memory_order_relaxed);
    return due;
}

RedisState RedisClient::await_state(Duration timeout) {
    const TimePoint give_up = Clock::now() + timeout;
    for (TimePoint next = poll(Clock::now());
         topology_->state() == RedisState::connecting && Clock::now() < give_up; next = poll(Clock::now()))
        setting_.loop.turn(std::min(next, give_up));
    return topology_->state();
}

const RedisNode* RedisClient::run_start(Duration timeout, bool tries_again) {
    const TimePoint give_up = Clock::now() + timeout;
    setting_.is_starting = true;
    for (TimePoint next = poll(Clock::now()); Clock::now() < give_up; next = poll(Clock::now())) {
        const RedisNode* awaited = topology_->obstacle();
        if (awaited == nullptr || awaited->is_hopeless() || (!tries_again && !awaited->is_on_first_round()))
            break;
        setting_.loop.turn(std::min(next, give_up));
    }
    setting_.is_starting = false;
    return topology_->obstacle();
}

void RedisClient::wait_until_ready(Duration timeout) {
    if (const RedisNode* awaited = run_start(timeout, true)) throw awaited->failure();
}

void RedisClient::try_once(Duration timeout) {
    const RedisNode* awaited = run_start(timeout, false);
    if (awaited != nullptr && awaited->is_hopeless()) throw awaited->failure();
}

}  // namespace ringside
