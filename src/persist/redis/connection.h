#pragma once

#include <array>
#include <deque>
#include <memory>

#include "io/event_loop.h"
#include "persist/redis/link.h"
#include "persist/redis/problem.h"
#include "persist/redis/stream.h"

struct redisReader;  // NOLINT(readability-identifier-naming): hiredis names it.

namespace ringside {

/// Redis's protocol on the io_uring loop: one stream at a time, and the commands that await replies on it.
/// Only the parser is hiredis's, because its connections have no TLS in version 0.14.
class RedisConnection : public RedisLink {
public:
    /// Receives the reason for closing, and the unanswered commands. It must not call the connection.
    using Closed = std::function<void(RedisProblem why, std::deque<Done> unanswered)>;

    RedisConnection(EventLoop& loop, Closed closed);
    RedisConnection(const RedisConnection&) = delete;
    RedisConnection& operator=(const RedisConnection&) = delete;
    ~RedisConnection() override;

    /// Starts to connect. Throws a Failure if that fails at once.
    void open(const RedisEndpoint& endpoint, const ServerAddress& address);

    /// From inside a reply's callback, it takes effect when that returns.
    void close(RedisProblem why);

    /// Only while `available`.
    void send(std::vector<std::string> command, Done done) override;
    [[nodiscard]] bool available() const override { return stream_ && !close_reason_; }

    /// Writes what was sent, and closes if Redis has owed a reply for `timeout`. Returns that deadline.
    TimePoint flush(TimePoint now, Duration timeout);

    [[nodiscard]] std::size_t outstanding() const { return waiting_.size(); }

private:
    enum Direction : std::uint8_t { reading, writing };

    void finish_closing();
    void arm(Direction direction);
    void on_ready(std::uint64_t tag);
    void write();
    void read();
    std::size_t deliver_replies();
    void on_reply(const redisReply& reply);
    [[nodiscard]] std::uint64_t tag_for(Direction direction) const { return generation_ << 1U | direction; }

    EventLoop& loop_;
    /// The loop never removes a handler, so this connection's handler holds a weak reference.
    std::shared_ptr<RedisConnection*> self_ = std::make_shared<RedisConnection*>(this);
    EventLoop::HandlerId handler_;
    Closed closed_;
    std::optional<RedisStream> stream_;
    std::unique_ptr<redisReader, void (*)(redisReader*)> parser_;
    std::string output_;
    /// Rises with each stream, so that a late completion is not mistaken for one of the next stream.
    std::uint64_t generation_ = 0;
    std::array<bool, 2> is_armed_{};
    std::deque<Done> waiting_;
    /// `never` until the next flush starts the clock.
    TimePoint deadline_ = never;
    bool is_delivering_ = false;
    std::optional<RedisProblem> close_reason_;
};

}  // namespace ringside
