#include "persist/redis/setup.h"

#include <algorithm>
#include <memory>

#include "base/log.h"
#include "persist/redis/durability.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

using Command = std::vector<std::string>;

constexpr unsigned oldest_redis = 7;

Command stamp_command() {
    return {"SET", layout::format_key, std::to_string(layout::format_version), "NX", "GET"};
}

Command load_command() { return {"FUNCTION", "LOAD", "REPLACE", std::string{library::source()}}; }

/// One command at a time, so that nothing is written to a Redis that an earlier answer rules out.
class Handshake : public std::enable_shared_from_this<Handshake> {
public:
    using Done = std::function<void(std::optional<RedisProblem>)>;

    Handshake(RedisLink& link, RedisEndpoint endpoint, RedisAccess access, Done done)
        : link_(link), endpoint_(std::move(endpoint)), access_(access), done_(std::move(done)) {}

    void sign_in() {
        if (endpoint_.user.empty() && endpoint_.password.empty()) return select_database();
        Command command{"AUTH", endpoint_.password};
        if (!endpoint_.user.empty()) command.insert(command.begin() + 1, endpoint_.user);
        link_.send(std::move(command), [self = shared_from_this()](const redisReply* reply) {
            if (reply == nullptr) return;
            // A Sentinel often has no password where its Redis does.
            if (reply->type != REDIS_REPLY_ERROR || self->access_ == RedisAccess::discovery)
                return self->select_database();
            // An error that is not recognised may quote the password.
            self->done_(
                recognise(text_of(*reply))
                    .value_or(RedisProblem{
                        "it refused the user name or password. Correct redis.url or redis.password_file.",
                        true}));
        });
    }

private:
    /// Access lists and hosted services often withhold a command, or rename it away.
    enum class Need : std::uint8_t { required, optional };

    void ask(Command command, std::function<void(const redisReply&)> next, Need need = Need::required) {
        const std::string name = command.front();
        link_.send(std::move(command), [self = shared_from_this(), name, next = std::move(next),
                                        need](const redisReply* reply) {
            if (reply == nullptr) return;
            const std::string_view text = text_of(*reply);
            if (reply->type != REDIS_REPLY_ERROR || self->is_for_another_shard(text)) return next(*reply);
            auto problem = recognise(text);
            if (need == Need::optional && (!problem || text.starts_with("NOPERM"))) return next(*reply);
            if (problem) return self->done_(std::move(problem));
            self->refuse(fmt::format(
                "it answered {} with \"{}\". Check that redis.url names a single Redis {}.0 or later, and a "
                "database that it has.",
                name, text, oldest_redis));
        });
    }

    [[nodiscard]] bool is_for_another_shard(std::string_view error) const {
        return endpoint_.kind == RedisEndpoint::Kind::cluster &&
               (error.starts_with("MOVED ") || error.starts_with("ASK "));
    }

    void refuse(std::string why) { done_(RedisProblem{std::move(why), true}); }

    void select_database() {
        if (access_ == RedisAccess::discovery) return done_(std::nullopt);
        if (endpoint_.database == 0) return check_server();
        ask({"SELECT", std::to_string(endpoint_.database)}, [this](const redisReply&) { check_server(); });
    }

    void check_server() {
        const auto check = [this](const redisReply& info) {
            const std::string_view version = info_field(text_of(info), "redis_version");
            const auto major = parse_number<unsigned>(version.substr(0, version.find('.')));
            if (major && *major < oldest_redis) {
                return refuse(
                    fmt::format("it is version {}. Upgrade it to {}.0 or later.", version, oldest_redis));
            }
            const std::string_view mode = info_field(text_of(info), "redis_mode");
            if (endpoint_.kind == RedisEndpoint::Kind::single && (mode == "cluster" || mode == "sentinel"))
                return refuse(fmt::format("it runs in {0} mode. Start redis.url with redis+{0}://.", mode));
            if (access_ == RedisAccess::read_only || endpoint_.accept_data_loss) return read_format();
            check_durability(std::string{text_of(info)});
        };
        ask({"INFO"}, check, Need::optional);
    }

    void check_durability(std::string info) {
        const auto check = [this, info = std::move(info)](const redisReply& config) {
            const Durability found = judge_durability(info, config);
            if (!found.risks.empty() && access_ == RedisAccess::durable_write)
                return refuse(found.risks + " To start anyway, set redis.accept_data_loss = true.");
            if (!found.risks.empty()) log::warning("Redis is not durable: {}", found.risks);
            if (!found.unknown.empty())
                log::warning("Redis withholds its settings. Make sure that it has {}", found.unknown);
            read_format();
        };
        ask(durability_query(), check, Need::optional);
    }

    void read_format() {
        ask({"GET", layout::format_key}, [this](const redisReply& stored) {
            if (stored.type != REDIS_REPLY_NIL || access_ == RedisAccess::read_only)
                return check_format(stored);
            ask(stamp_command(), [this](const redisReply& earlier) { check_format(earlier); });
        });
    }

    void check_format(const redisReply& stored) {
        // In a Cluster, the shard that has the key checks it.
        const auto version = stored.type == REDIS_REPLY_NIL || stored.type == REDIS_REPLY_ERROR
                                 ? layout::format_version
                                 : parse_number<unsigned>(text_of(stored));
        if (version > layout::format_version) {
            return refuse(fmt::format(
                "its data has format {}, newer than the format {} of this build. Upgrade Ringside.",
                text_of(stored), layout::format_version));
        }
        if (version < layout::oldest_format_version) {
            return refuse(fmt::format("{} holds no format of Ringside's. Name another database in redis.url.",
                                      layout::format_key));
        }
        if (access_ == RedisAccess::read_only) return done_(std::nullopt);
        load_library();
    }

    void load_library() {
        ask({"FUNCTION", "LIST", "LIBRARYNAME", library::name()}, [this](const redisReply& libraries) {
            if (libraries.elements != 0) return done_(std::nullopt);
            ask(load_command(), [this](const redisReply&) { done_(std::nullopt); });
        });
    }

    RedisLink& link_;
    RedisEndpoint endpoint_;
    RedisAccess access_;
    Done done_;
};

}  // namespace

std::vector<Command> setup_commands() { return {stamp_command(), load_command()}; }

void set_up_redis(RedisLink& link, const RedisEndpoint& endpoint, RedisAccess access,
                  std::function<void(std::optional<RedisProblem>)> done) {
    std::make_shared<Handshake>(link, endpoint, access, std::move(done))->sign_in();
}

}  // namespace ringside
