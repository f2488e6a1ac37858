#pragma once

#include <array>
#include <deque>
#include <memory>

#include "base/config.h"
#include "io/event_loop.h"
#include "persist/redis/link.h"

struct redisAsyncContext;  // NOLINT(readability-identifier-naming): hiredis names it.

namespace ringside {

/// hiredis on the io_uring loop: one socket at a time, and the commands that await replies on it.
class RedisConnection : public RedisLink {
public:
    /// Told why the socket closed, and handed the commands that will get no reply. It must not call back.
    using Closed = std::function<void(const std::string& why, std::deque<Done> unanswered)>;

    RedisConnection(EventLoop& loop, Closed closed);
    RedisConnection(const RedisConnection&) = delete;
    RedisConnection& operator=(const RedisConnection&) = delete;
    ~RedisConnection() override;

    /// Starts to connect. The host must be numeric.
    void open(const RedisEndpoint& endpoint);

    /// From inside a reply's callback, it takes effect when that returns.
    void close(std::string why);

    /// Only while `available`.
    void send(std::vector<std::string> command, Done done) override;
    [[nodiscard]] bool available() const override { return context_ != nullptr && close_reason_.empty(); }

    /// Writes what was sent, and closes if Redis has owed a reply for `patience`. Returns that deadline.
    TimePoint flush(TimePoint now, Duration patience);

    [[nodiscard]] std::size_t outstanding() const { return waiting_.size(); }

private:
    enum Direction : std::uint8_t { reading, writing };

    struct Interest {
        bool wanted = false;
        bool armed = false;
    };

    void attach();
    void detach();
    void arm(Direction direction);
    void on_ready(std::uint64_t tag);
    void on_reply(const redisReply& reply);
    void read();
    [[nodiscard]] std::uint64_t tag_for(Direction direction) const { return generation_ << 1U | direction; }

    EventLoop& loop_;
    /// The loop keeps its handlers for good, so this one holds a weak reference.
    std::shared_ptr<RedisConnection*> self_ = std::make_shared<RedisConnection*>(this);
    EventLoop::HandlerId handler_;
    Closed closed_;
    redisAsyncContext* context_ = nullptr;
    /// Rises with each socket, so that a late completion is not taken for the next one's.
    std::uint64_t generation_ = 0;
    std::array<Interest, 2> interests_;
    std::deque<Done> waiting_;
    std::uint64_t replies_ = 0;
    /// `never` until the next flush starts the clock.
    TimePoint deadline_ = never;
    std::string close_reason_;
    std::vector<const char*> words_;
    std::vector<std::size_t> lengths_;
};

}  // namespace ringside
