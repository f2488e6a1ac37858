#include "sim/database.h"

#include "persist/redis_setup.h"
#include "persist/reply.h"
#include "sim/describe.h"

namespace ringside::sim {

Database::Database() : context_(redisConnectUnix(endpoint().unix_socket.c_str()), redisFree) {
    if (context_->err != 0) throw Failure{static_cast<const char*>(context_->errstr)};
    for (const Command& command : setup_commands()) server_.run(command);
}

void Database::reset() {
    submit({"FLUSHALL"});
    // Functions outlive a flush, and loading them again would cost a good part of a seed.
    for (const Command& command : setup_commands()) {
        if (command.front() != "FUNCTION") submit(command);
    }
}

std::shared_ptr<Database::Reply> Database::submit(const Command& command) {
    std::vector<const char*> words;
    std::vector<std::size_t> lengths;
    for (const std::string& word : command) {
        words.push_back(word.data());
        lengths.push_back(word.size());
    }
    ensure(redisAppendCommandArgv(context_.get(), static_cast<int>(words.size()), words.data(),
                                  lengths.data()) == REDIS_OK);
    return unread_.emplace_back(std::make_shared<Reply>());
}

const redisReply& Database::wait_for(const Reply& reply) {
    for (; !reply; unread_.pop_front()) {
        void* next = nullptr;
        if (redisGetReply(context_.get(), &next) != REDIS_OK) {
            throw Failure{fmt::format("lost Redis: {}", static_cast<const char*>(context_->errstr))};
        }
        *unread_.front() = Reply{static_cast<redisReply*>(next), freeReplyObject};
    }
    return *reply;
}

Database::Reply Database::run(const Command& command) {
    const std::shared_ptr<Reply> reply = submit(command);
    wait_for(*reply);
    return *reply;
}

void DelayedRedis::send(std::vector<std::string> command, Done done) {
    std::string line;
    for (const std::string& word : command) line.append(word).push_back(' ');
    world_.witness(bytes_of(line));
    if (world_.prints_trace()) world_.trace("{} > redis {}", node_.self().name(), printable(line));

    waiting_.push_back({database_.submit(command), std::move(done)});
    last_reply_at_ = std::max(last_reply_at_, world_.now() + world_.draw(latency_));
    world_.at(last_reply_at_, [this] { node_.post([this] { answer_oldest(); }); });
}

void DelayedRedis::answer_oldest() {
    const Waiting oldest = std::move(waiting_.front());
    waiting_.pop_front();
    const redisReply& reply = database_.wait_for(*oldest.reply);
    world_.witness(reply.str != nullptr ? bytes_of(text_of(reply)) : object_bytes(reply.integer));
    if (world_.prints_trace()) world_.trace("redis > {} {}", node_.self().name(), printable(text_of(reply)));
    if (reply.type == REDIS_REPLY_ERROR) world_.fail(fmt::format("Redis refused: {}", text_of(reply)));
    oldest.done(&reply);
}

}  // namespace ringside::sim
