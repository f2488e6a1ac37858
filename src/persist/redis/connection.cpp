#include "persist/redis/connection.h"

#include <fmt/format.h>
#include <poll.h>

#include <utility>

#include "base/error.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

// The replies of a busy turn do not fit one read.
constexpr unsigned max_reads_per_turn = 16;
// The memory that a burst of commands took is given back.
constexpr std::size_t max_idle_output_bytes = std::size_t{1} << 20;

void append_header(std::string& output, char type, std::size_t count) {
    const fmt::format_int digits{count};
    output += type;
    output.append(digits.data(), digits.size());
    output += "\r\n";
}

}  // namespace

RedisConnection::RedisConnection(EventLoop& loop, Closed closed)
    : loop_(loop),
      handler_(loop.add_handler([weak = std::weak_ptr{self_}](std::uint64_t tag, const io_uring_cqe&) {
          if (const auto self = weak.lock()) (*self)->on_ready(tag);
      })),
      closed_(std::move(closed)),
      parser_(nullptr, ::redisReaderFree) {}

RedisConnection::~RedisConnection() {
    closed_ = nullptr;
    close({});
}

void RedisConnection::open(const RedisEndpoint& endpoint, const ServerAddress& address) {
    ensure(!stream_);
    stream_.emplace(endpoint, address);
    parser_.reset(::redisReaderCreate());
    ensure(parser_ != nullptr);
}

void RedisConnection::close(RedisProblem why) {
    if (!available()) return;
    close_reason_ = std::move(why);
    if (!is_delivering_) finish_closing();
}

void RedisConnection::finish_closing() {
    for (const Direction direction : {reading, writing}) {
        if (is_armed_.at(direction)) loop_.cancel(handler_, tag_for(direction));
    }
    stream_.reset();
    output_.clear();
    is_armed_ = {};
    deadline_ = never;
    ++generation_;
    RedisProblem why = *std::exchange(close_reason_, {});
    if (closed_) closed_(std::move(why), std::exchange(waiting_, {}));
}

void RedisConnection::send(std::vector<std::string> command, Done done) {
    ensure(available() && !command.empty());
    append_header(output_, '*', command.size());
    for (const std::string& word : command) {
        append_header(output_, '$', word.size());
        output_ += word;
        output_ += "\r\n";
    }
    waiting_.push_back(std::move(done));
}

TimePoint RedisConnection::flush(TimePoint now, Duration timeout) {
    // This process may be the one that stalled, with the reply waiting in the socket.
    if (now >= deadline_) read();
    if (now >= deadline_) {
        close({"it does not answer. Check its load, its disk and the network, and whether it uses TLS."});
    }
    if (!output_.empty() && !is_armed_[writing]) write();
    if (!stream_) return never;
    arm(reading);
    if (!output_.empty() && !stream_->awaits_handshake()) arm(writing);
    if (deadline_ == never && !waiting_.empty()) deadline_ = now + timeout;
    return deadline_;
}

void RedisConnection::arm(Direction direction) {
    if (is_armed_.at(direction)) return;
    is_armed_.at(direction) = true;
    loop_.prepare(handler_, tag_for(direction), [&](io_uring_sqe* entry) {
        io_uring_prep_poll_add(entry, stream_->fd(), direction == reading ? POLLIN : POLLOUT);
    });
}

void RedisConnection::on_ready(std::uint64_t tag) {
    if (tag == tag_for(writing)) {
        is_armed_[writing] = false;
    } else if (tag == tag_for(reading)) {
        is_armed_[reading] = false;
        read();
    }
}

void RedisConnection::write() {
    std::size_t written = 0;
    while (written < output_.size()) {
        const RedisStream::Transfer more = stream_->write(std::string_view{output_}.substr(written));
        if (!more) return close(more.error());
        if (*more == 0) break;
        written += *more;
    }
    output_.erase(0, written);
    if (output_.empty() && output_.capacity() > max_idle_output_bytes) output_.shrink_to_fit();
}

void RedisConnection::read() {
    std::array<char, RedisStream::read_size> buffer;
    std::size_t owed = waiting_.size();
    for (unsigned reads = 0; reads < max_reads_per_turn; ++reads) {
        const RedisStream::Transfer size = stream_->read(buffer);
        if (!size) return close(size.error());
        if (*size == 0) return;
        ::redisReaderFeed(parser_.get(), buffer.data(), *size);
        const std::size_t delivered = deliver_replies();
        if (close_reason_) return finish_closing();
        if (delivered >= owed) return;
        owed -= delivered;
    }
}

std::size_t RedisConnection::deliver_replies() {
    std::size_t delivered = 0;
    is_delivering_ = true;
    for (; available(); ++delivered) {
        void* parsed = nullptr;
        if (::redisReaderGetReply(parser_.get(), &parsed) != REDIS_OK)
            close(
                {"it does not speak the protocol of Redis. Check the address and the scheme in redis.url."});
        if (parsed == nullptr) break;
        const std::unique_ptr<void, decltype(&::freeReplyObject)> owner{parsed, ::freeReplyObject};
        on_reply(*static_cast<const redisReply*>(parsed));
    }
    is_delivering_ = false;
    return delivered;
}

void RedisConnection::on_reply(const redisReply& reply) {
    if (waiting_.empty()) return close({"it sent a reply to no command. Check the address in redis.url."});
    const Done done = std::move(waiting_.front());
    waiting_.pop_front();
    deadline_ = never;
    if (reply.type == REDIS_REPLY_ERROR && text_of(reply).starts_with("ERR Function not found"))
        close({"it has lost Ringside's functions. The next connection loads them again."});
    done(&reply);
}

}  // namespace ringside
