#include "support/test_redis.h"

#include <hiredis/hiredis.h>
#include <sys/wait.h>

#include <csignal>
#include <memory>

namespace ringside::test {
namespace {

void flatten(const redisReply& reply, std::vector<std::string>& values) {
    switch (reply.type) {
        case REDIS_REPLY_ERROR: throw Failure{reply.str};
        case REDIS_REPLY_NIL: values.emplace_back(); break;
        case REDIS_REPLY_INTEGER: values.push_back(std::to_string(reply.integer)); break;
        case REDIS_REPLY_ARRAY:
            for (std::size_t i = 0; i < reply.elements; ++i) flatten(*reply.element[i], values);
            break;
        default: values.emplace_back(reply.str, reply.len);
    }
}

std::vector<std::string> exchange(redisContext& context, const Arguments& command) {
    std::vector<const char*> words;
    std::vector<std::size_t> lengths;
    for (const std::string& word : command) {
        words.push_back(word.data());
        lengths.push_back(word.size());
    }
    const std::unique_ptr<void, decltype(&freeReplyObject)> reply{
        redisCommandArgv(&context, static_cast<int>(words.size()), words.data(), lengths.data()),
        freeReplyObject};
    if (!reply) throw Failure{static_cast<const char*>(context.errstr)};
    std::vector<std::string> values;
    flatten(*static_cast<const redisReply*>(reply.get()), values);
    return values;
}

}  // namespace

TestRedis::TestRedis(Arguments options, std::string password)
    : endpoint_{.unix_socket = directory_.path() / "redis.sock", .password = std::move(password)},
      options_(std::move(options)) {
    start();
}

void TestRedis::start() {
    // The log is written before each reply, so it survives SIGKILL without the cost of an fsync.
    Arguments arguments{"redis-server",
                        "--port",
                        "0",
                        "--unixsocket",
                        endpoint_.unix_socket,
                        "--dir",
                        directory(),
                        "--logfile",
                        "redis.log",
                        "--save",
                        "",
                        "--appendonly",
                        "yes",
                        "--appendfsync",
                        "no",
                        "--requirepass",
                        endpoint_.password};
    arguments.insert(arguments.end(), options_.begin(), options_.end());
    process_.emplace(std::move(arguments));
    const auto answers = [this] {
        try {
            return run({"PING"}) == "PONG";
        } catch (const Failure&) {
            return false;
        }
    };
    if (!eventually(answers)) throw Failure{"redis-server did not start: " + process_->errors()};
}

void TestRedis::freeze() {
    if (!process_) return;
    process_->signal(SIGSTOP);
    ::waitpid(process_->pid(), nullptr, WUNTRACED);
}

void TestRedis::thaw() {
    if (process_) process_->signal(SIGCONT);
}

std::vector<std::string> TestRedis::list(const Arguments& command) const {
    const std::unique_ptr<redisContext, decltype(&redisFree)> context{
        redisConnectUnix(endpoint_.unix_socket.c_str()), redisFree};
    if (context->err != 0) throw Failure{static_cast<const char*>(context->errstr)};
    if (!endpoint_.password.empty()) exchange(*context, {"AUTH", endpoint_.password});
    return exchange(*context, command);
}

}  // namespace ringside::test
