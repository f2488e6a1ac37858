#include "persist/redis/connection.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <hiredis/async.h>
#include <poll.h>
#include <sys/socket.h>

#include <csignal>
#include <utility>

#include "base/error.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

// hiredis reads 16 KiB at a time, which a busy turn outgrows.
constexpr unsigned max_reads_per_turn = 16;

RedisConnection& owner(void* data) { return *static_cast<RedisConnection*>(data); }

}  // namespace

RedisConnection::RedisConnection(EventLoop& loop, Closed closed)
    : loop_(loop),
      handler_(loop.add_handler([weak = std::weak_ptr{self_}](std::uint64_t tag, const io_uring_cqe&) {
          if (const auto self = weak.lock()) (*self)->on_ready(tag);
      })),
      closed_(std::move(closed)) {
    // hiredis writes without MSG_NOSIGNAL.
    ensure(std::signal(SIGPIPE, SIG_IGN) != SIG_ERR);
}

RedisConnection::~RedisConnection() {
    closed_ = nullptr;
    if (context_ != nullptr) redisAsyncFree(context_);
}

void RedisConnection::open(const RedisEndpoint& endpoint) {
    ensure(context_ == nullptr);
    context_ = endpoint.unix_socket.empty() ? redisAsyncConnect(endpoint.host.c_str(), endpoint.port)
                                            : redisAsyncConnectUnix(endpoint.unix_socket.c_str());
    ensure(context_ != nullptr);
    attach();
    if (context_->err != 0) return redisAsyncFree(context_);
    ::fcntl(context_->c.fd, F_SETFD, FD_CLOEXEC);
    // The socket turns writable when it has connected, or failed to.
    interests_[writing].wanted = true;
    arm(writing);
}

void RedisConnection::attach() {
    context_->data = this;
    context_->ev.data = this;
    context_->ev.addRead = [](void* data) { owner(data).interests_[reading].wanted = true; };
    context_->ev.delRead = [](void* data) { owner(data).interests_[reading].wanted = false; };
    context_->ev.addWrite = [](void* data) { owner(data).interests_[writing].wanted = true; };
    context_->ev.delWrite = [](void* data) { owner(data).interests_[writing].wanted = false; };
    context_->ev.cleanup = [](void* data) { owner(data).detach(); };
}

// hiredis is about to free the context, at our request or after an error.
void RedisConnection::detach() {
    if (context_ == nullptr) return;
    // A pending poll keeps the socket alive past close().
    if (context_->err == 0) ::shutdown(context_->c.fd, SHUT_RDWR);
    for (const Direction direction : {reading, writing}) {
        if (interests_.at(direction).armed) loop_.cancel(handler_, tag_for(direction));
    }
    std::string why = std::exchange(close_reason_, {});
    if (why.empty()) {
        why = fmt::format("it is unreachable ({}). Check that it is running at that address.",
                          static_cast<const char*>(context_->c.errstr));
    }
    context_ = nullptr;
    interests_ = {};
    deadline_ = never;
    ++generation_;
    if (closed_) closed_(why, std::exchange(waiting_, {}));
}

void RedisConnection::close(std::string why) {
    if (!available()) return;
    close_reason_ = std::move(why);
    redisAsyncFree(context_);
}

void RedisConnection::send(std::vector<std::string> command, Done done) {
    ensure(available() && !command.empty());
    words_.clear();
    lengths_.clear();
    for (const std::string& word : command) {
        words_.push_back(word.data());
        lengths_.push_back(word.size());
    }
    // Null replies are left to `detach`, since hiredis takes no commands while it hands them out.
    const auto replied = [](redisAsyncContext* context, void* reply, void*) {
        if (reply != nullptr) owner(context->data).on_reply(*static_cast<const redisReply*>(reply));
    };
    ensure(redisAsyncCommandArgv(context_, replied, nullptr, static_cast<int>(words_.size()), words_.data(),
                                 lengths_.data()) == REDIS_OK);
    waiting_.push_back(std::move(done));
}

void RedisConnection::on_reply(const redisReply& reply) {
    const Done done = std::move(waiting_.front());
    waiting_.pop_front();
    ++replies_;
    deadline_ = never;
    if (reply.type == REDIS_REPLY_ERROR && text_of(reply).starts_with("ERR Function not found")) {
        close("it has lost Ringside's functions. The next connection loads them again.");
    }
    done(&reply);
}

TimePoint RedisConnection::flush(TimePoint now, Duration patience) {
    if (now >= deadline_) {
        // This process may be the one that stalled, with the reply waiting in the socket.
        if ((context_->c.flags & REDIS_CONNECTED) != 0) read();
        if (now >= deadline_) close("it does not answer. Check its load, its disk and the network.");
    }
    if (interests_[writing].wanted && !interests_[writing].armed) redisAsyncHandleWrite(context_);
    arm(reading);
    arm(writing);
    if (deadline_ == never && !waiting_.empty()) deadline_ = now + patience;
    return deadline_;
}

void RedisConnection::arm(Direction direction) {
    Interest& interest = interests_.at(direction);
    if (!interest.wanted || interest.armed) return;
    interest.armed = true;
    loop_.prepare(handler_, tag_for(direction), [&](io_uring_sqe* entry) {
        io_uring_prep_poll_add(entry, context_->c.fd, direction == reading ? POLLIN : POLLOUT);
    });
}

void RedisConnection::on_ready(std::uint64_t tag) {
    if (tag == tag_for(writing)) {
        interests_[writing].armed = false;
    } else if (tag == tag_for(reading)) {
        interests_[reading].armed = false;
        read();
    }
}

void RedisConnection::read() {
    for (unsigned reads = 0; reads < max_reads_per_turn; ++reads) {
        const std::uint64_t before = replies_;
        const std::size_t owed = waiting_.size();
        redisAsyncHandleRead(context_);
        const std::uint64_t answered = replies_ - before;
        if (context_ == nullptr || answered == 0 || answered >= owed) return;
    }
}

}  // namespace ringside
