#pragma once

#include <functional>
#include <string>
#include <vector>

struct redisReply;  // NOLINT(readability-identifier-naming): hiredis names it.

namespace ringside {

/// A pipelined link to Redis. Commands on one key, or on one player, run in the order sent. The simulator
/// puts its faults here.
class RedisLink {
public:
    /// Null means that the outcome is unknown: the command may have run, or may yet.
    using Done = std::function<void(const redisReply* reply)>;

    virtual ~RedisLink() = default;

    /// `done` is called exactly once, within a deadline, never from inside `send`, and may itself send.
    virtual void send(std::vector<std::string> command, Done done) = 0;

    /// False while disconnected or overloaded, when new work should be told to try again.
    [[nodiscard]] virtual bool available() const = 0;
};

}  // namespace ringside
