// Follows the primary that a group of Sentinels names.

#include <algorithm>

#include "base/timer_queue.h"
#include "persist/redis/node.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

/// Reads a field of a Sentinel's description of one server.
std::string_view field_of(const redisReply& server, std::string_view name) {
    for (auto rest = elements_of(server); rest.size() >= 2; rest = rest.subspan(2)) {
        if (text_of(*rest[0]) == name) return text_of(*rest[1]);
    }
    return {};
}

bool has_flag(const redisReply& server, std::string_view flag) {
    return field_of(server, "flags").find(flag) != std::string_view::npos;
}

constexpr unsigned usual_priority = 100;

unsigned rank_of(const redisReply& replica) {
    const unsigned priority =
        parse_number<unsigned>(field_of(replica, "slave-priority")).value_or(usual_priority);
    return priority == 0 ? KnownReplica::never_promoted : priority;
}

class Sentinels final : public RedisTopology {
public:
    explicit Sentinels(const RedisSetting& setting)
        : service_(setting.endpoint.service),
          sentinel_(setting, RedisAccess::discovery),
          primary_(setting, setting.access) {
        sentinel_.aim_at(setting.endpoint.seeds);
    }

    void send(std::vector<std::string> command, Done done) override {
        primary_.send(std::move(command), std::move(done));
    }
    [[nodiscard]] bool available() const override { return primary_.available(); }
    [[nodiscard]] const RedisNode* obstacle() const override {
        return primary_.servers().empty() ? &sentinel_ : primary_.obstacle();
    }
    [[nodiscard]] RedisState state() const override {
        return primary_.servers().empty() ? std::max(sentinel_.state(), RedisState::connecting)
                                          : primary_.state();
    }

    TimePoint poll(TimePoint now) override {
        if (sentinel_.available() && unanswered_ == 0 && question_.is_due(now)) ask();
        const TimePoint due = sentinel_.poll(now);
        return std::min(
            {due, primary_.poll(now), sentinel_.available() && unanswered_ == 0 ? question_.next() : never});
    }

private:
    void ask() {
        ask_about_service("CKQUORUM",
                          [this](const redisReply& reply) { has_quorum_ = reply.type != REDIS_REPLY_ERROR; });
        ask_about_service("MASTER", [this](const redisReply& primary) {
            is_in_doubt_ = has_flag(primary, "s_down") || has_flag(primary, "failover_in_progress");
            replica_count_ = parse_number<std::size_t>(field_of(primary, "num-slaves")).value_or(0);
        });
        ask_about_service("REPLICAS", [this](const redisReply& replicas) { count(replicas); });
        ask_about_service("GET-MASTER-ADDR-BY-NAME", [this](const redisReply& address) { follow(address); });
    }

    void ask_about_service(const char* question, std::function<void(const redisReply&)> take) {
        ++unanswered_;
        sentinel_.send({"SENTINEL", question, service_},
                       [this, take = std::move(take)](const redisReply* reply) {
                           --unanswered_;
                           if (reply == nullptr) return;
                           if (!text_of(*reply).starts_with("NOPERM")) return take(*reply);
                           sentinel_.reject(
                               {"that Sentinel withholds a command. Allow this user +sentinel|ckquorum "
                                "+sentinel|master +sentinel|replicas +sentinel|get-master-addr-by-name.",
                                true});
                       });
    }

    void count(const redisReply& listed) {
        if (listed.type == REDIS_REPLY_ERROR) return;
        std::vector<KnownReplica> replicas;
        for (const redisReply* replica : elements_of(listed))
            replicas.push_back({may_take_over(*replica), rank_of(*replica)});
        // A replica with `replica-announced no` is counted but not listed, and can still be promoted.
        if (replicas.size() < replica_count_) replicas.push_back({.rank = usual_priority});
        primary_.expect_replicas(replicas_to_await(replicas));
    }

    [[nodiscard]] bool may_take_over(const redisReply& replica) const {
        // Seen from the wrong side of a partition, the replica that is being promoted seems to be down.
        if (!has_quorum_) return true;
        // A replica that reports itself as primary was just promoted, or is an old primary that lags.
        if (field_of(replica, "role-reported") == "master")
            return field_of(replica, "name") != former_primary_ && !has_flag(replica, "s_down");
        return is_in_doubt_ ||
               (!has_flag(replica, "s_down") && field_of(replica, "master-link-status") == "ok");
    }

    void follow(const redisReply& answer) try {
        const auto address = elements_of(answer);
        if (address.size() != 2) {
            throw Failure{answer.type == REDIS_REPLY_ERROR
                              ? "it is not a Sentinel, or refused the password. Correct redis.url."
                              : "that Sentinel watches no primary named " + service_ +
                                    ". Correct the name in redis.url."};
        }
        const std::vector<RedisEndpoint::Server> named{
            {std::string{text_of(*address[0])},
             parse_number<std::uint16_t>(text_of(*address[1])).value_or(0)}};
        if (named != primary_.servers() && (has_quorum_ || primary_.obstacle() != nullptr)) {
            for (const RedisEndpoint::Server& former : primary_.servers())
                former_primary_ = host_and_port(former.host, former.port);
            primary_.aim_at(named);
        }
        if (!has_quorum_ && !primary_.available())
            throw Failure{"that Sentinel has no quorum. Check the others."};
    } catch (const Failure& failure) {
        sentinel_.reject({failure.what()});
    }

    std::string service_;
    RedisNode sentinel_;
    RedisNode primary_;
    Every question_{250ms};
    unsigned unanswered_ = 0;
    std::size_t replica_count_ = 0;
    bool has_quorum_ = false;
    /// The primary may be about to be replaced.
    bool is_in_doubt_ = false;
    std::string former_primary_;
};

}  // namespace

std::unique_ptr<RedisTopology> follow_sentinels(const RedisSetting& setting) {
    return std::make_unique<Sentinels>(setting);
}

}  // namespace ringside
