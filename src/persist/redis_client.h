#pragma once

#include <memory>

#include "base/config.h"
#include "io/event_loop.h"
#include "persist/redis_link.h"
#include "persist/redis_setup.h"

namespace ringside {

/// One connection to Redis on the process's own loop, which reconnects by itself.
///
/// The loop must outlive it. Destroying it drops the callbacks of outstanding commands without calling them.
class RedisClient : public RedisLink {
public:
    /// The link is dropped when Redis owes a reply and has sent none for this long.
    static constexpr Duration reply_deadline = 2s;
    /// From here on `available` is false. At twice as many, commands fail without being sent.
    static constexpr std::size_t max_outstanding = 131'072;

    /// Resolves the host's name, which blocks, and throws a Failure if it has no address.
    RedisClient(EventLoop& loop, const RedisEndpoint& endpoint, RedisAccess access = RedisAccess::read_write);
    RedisClient(const RedisClient&) = delete;
    RedisClient& operator=(const RedisClient&) = delete;
    ~RedisClient() override;

    void send(std::vector<std::string> command, Done done) override;
    [[nodiscard]] bool available() const override;

    /// Call once per loop turn, just before sleeping. Writes that turn's commands in one go, fails those
    /// that cannot be answered, and reconnects. Returns when it next needs calling, which is `now` if it
    /// ran callbacks, so that their output does not wait for the sleep.
    TimePoint poll(TimePoint now);

    /// Runs the loop until Redis is ready. Otherwise throws a Failure with the cause and the fix: after
    /// `patience`, or at once when waiting cannot help.
    void wait_until_ready(Duration patience);

    /// Runs the loop for one attempt to connect, and for `patience` at most. Throws a Failure only for what
    /// waiting cannot help.
    void try_once(Duration patience);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace ringside
