// Sends each command to the shard that has its key, and follows redirections and failovers.

#include <boost/algorithm/string/split.hpp>
#include <boost/crc.hpp>
#include <map>
#include <set>

#include "base/timer_queue.h"
#include "persist/redis/node.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {
namespace {

constexpr std::size_t slot_count = 16384;
constexpr unsigned most_redirections = 5;

std::size_t slot_of_key(std::string_view key) {
    const std::size_t open = key.find('{');
    if (const std::size_t close = key.find('}', open); close != std::string_view::npos && close > open + 1)
        key = key.substr(open + 1, close - open - 1);
    boost::crc_optimal<16, 0x1021> checksum;
    checksum.process_bytes(key.data(), key.size());
    return checksum.checksum() % slot_count;
}

/// All keys of a command share a slot.
std::string_view first_key(const std::vector<std::string>& command) {
    if (command[0] == "FCALL" || command[0] == "EVAL_RO") return command.at(3);
    if (command[0] == "XREAD") return command.at(command.size() - 2);
    return command.size() > 1 ? command[1] : command[0];
}

/// `range` is one element of CLUSTER SLOTS: the first and last slot, the primary, and the working replicas.
/// `nodes` is the text of CLUSTER NODES, which also has the replicas that have failed.
std::vector<KnownReplica> replicas_of(std::span<const redisReply* const> range, const std::string& nodes,
                                      bool promotes_stale_nodes) {
    const auto id_of = [](const redisReply* node) {
        return node->elements > 2 ? text_of(*node->element[2]) : "no id";
    };
    std::vector<std::string> lines;
    boost::algorithm::split(lines, nodes, [](char letter) { return letter == '\n'; });
    std::vector<KnownReplica> replicas;
    for (const std::string& line : lines) {
        FieldReader fields{line};
        const std::string_view id = fields.text();
        fields.skip(1);
        const std::string_view flags = fields.text();
        const std::string_view primary = fields.text();
        fields.skip(4);
        // A replaced primary has no slots. It returns as a replica, and we cannot tell for which shard.
        const bool is_old_primary = flags.starts_with("master,fail") && fields.rest().empty();
        if (primary != id_of(range[2]) && !(is_old_primary && promotes_stale_nodes)) continue;
        const bool is_promotable = flags.find("nofailover") == std::string_view::npos;
        replicas.push_back({.is_working = std::ranges::count(range.subspan(3), id, id_of) != 0,
                            .rank = is_promotable ? 0 : KnownReplica::never_promoted});
    }
    return replicas;
}

class Cluster final : public RedisTopology {
public:
    explicit Cluster(const RedisSetting& setting)
        : setting_(setting), guide_(setting, RedisAccess::discovery), nowhere_(setting, setting.access) {
        guide_.aim_at(setting.endpoint.seeds);
    }

    void send(std::vector<std::string> command, Done done) override {
        RedisNode& owner = has_checked_format_ ? *owners_[slot_of_key(first_key(command))] : nowhere_;
        send_to(owner, std::move(command), std::move(done), most_redirections);
    }

    /// The players of the other shards go on while one is down.
    [[nodiscard]] bool available() const override {
        return has_checked_format_ &&
               std::ranges::any_of(shards_, [](const auto& shard) { return shard.second.available(); });
    }

    [[nodiscard]] const RedisNode* obstacle() const override {
        if (!has_checked_format_) return &format_owner() == &nowhere_ ? &guide_ : &format_owner();
        for (const auto& [server, shard] : shards_) {
            if (!shard.servers().empty() && shard.obstacle() != nullptr) return &shard;
        }
        return nullptr;
    }

    [[nodiscard]] RedisState state() const override {
        if (!has_checked_format_) return std::max(obstacle()->state(), RedisState::connecting);
        RedisState worst = RedisState::ready;
        for (const auto& [server, shard] : shards_) {
            if (!shard.servers().empty()) worst = std::max(worst, shard.state());
        }
        return worst;
    }

    TimePoint poll(TimePoint now) override {
        if (guide_.available() && !is_asking_ && question_.is_due(now)) ask();
        // Nothing is written to the other shards while the data may be in a newer format.
        has_checked_format_ = has_checked_format_ || format_owner().obstacle() == nullptr;
        TimePoint due = std::min(guide_.poll(now), nowhere_.poll(now));
        for (auto& [server, shard] : shards_) {
            if (has_checked_format_ || &shard == &format_owner()) due = std::min(due, shard.poll(now));
        }
        return std::min(due, guide_.available() && !is_asking_ ? question_.next() : never);
    }

private:
    using Server = RedisEndpoint::Server;

    [[nodiscard]] RedisNode& format_owner() const { return *owners_[format_slot_]; }

    /// A node that does not know its own address gives none.
    RedisNode& shard_at(Server server, const RedisNode& told_by) {
        if (server.host.empty()) server.host = told_by.host();
        RedisNode& shard = shards_.try_emplace(server, setting_, setting_.access).first->second;
        shard.aim_at({server});
        return shard;
    }

    void send_to(RedisNode& shard, std::vector<std::string> command, Done done, unsigned redirections) {
        auto on_reply = [this, &shard, command, done = std::move(done),
                         redirections](const redisReply* reply) {
            const bool is_error = reply != nullptr && reply->type == REDIS_REPLY_ERROR;
            RedisNode* next = is_error && redirections > 0 ? redirect(text_of(*reply), shard) : nullptr;
            next != nullptr ? send_to(*next, command, done, redirections - 1) : done(reply);
        };
        shard.send(std::move(command), std::move(on_reply));
    }

    /// Null unless `error` is "MOVED SLOT HOST:PORT", or the same with ASK.
    RedisNode* redirect(std::string_view error, const RedisNode& told_by) {
        FieldReader fields{error};
        const std::string_view kind = fields.text();
        const std::size_t slot = fields.number<std::size_t>() % slot_count;
        const std::size_t colon = fields.rest().rfind(':');
        const auto port = parse_number<std::uint16_t>(fields.rest().substr(colon + 1));
        if ((kind != "MOVED" && kind != "ASK") || !port || told_by.servers().empty()) return nullptr;
        RedisNode& shard = shard_at({std::string{fields.rest().substr(0, colon)}, *port}, told_by);
        kind == "MOVED" ? void(owners_[slot] = &shard) : shard.send({"ASKING"}, [](const redisReply*) {});
        return &shard;
    }

    void ask() {
        is_asking_ = true;
        guide_.send({"CLUSTER", "INFO"}, [this](const redisReply* reply) {
            is_guide_sound_ = reply != nullptr && text_of(*reply).starts_with("cluster_state:ok");
            if (reply != nullptr) reject_if_withheld(*reply);
        });
        guide_.send({"CLUSTER", "NODES"}, [this](const redisReply* reply) {
            if (reply == nullptr) return;
            nodes_ = text_of(*reply);
            reject_if_withheld(*reply);
        });
        guide_.send({"CONFIG", "GET", "cluster-replica-validity-factor"}, [this](const redisReply* reply) {
            if (reply != nullptr && reply->elements == 2)
                promotes_stale_nodes_ = text_of(*reply->element[1]) == "0";
        });
        guide_.send({"CLUSTER", "SLOTS"}, [this](const redisReply* reply) {
            is_asking_ = false;
            if (reply != nullptr && !reject_if_withheld(*reply)) adopt(*reply);
        });
    }

    bool reject_if_withheld(const redisReply& reply) {
        const bool is_withheld = text_of(reply).starts_with("NOPERM");
        if (is_withheld) guide_.reject(*recognise(text_of(reply)));
        return is_withheld;
    }

    /// Tries numbered keys until one falls into a slot of `shard`.
    void choose_probe_key(RedisNode& shard) const {
        for (unsigned number = 0; owners_[slot_of_key(shard.probe_key())] != &shard; ++number)
            shard.set_probe_key("rs:probe:{" + std::to_string(number) + '}');
    }

    void adopt(const redisReply& ranges) try {
        if (ranges.type == REDIS_REPLY_ERROR)
            throw Failure{"it is not a node of a Cluster, or refused the password. Correct redis.url."};
        if (!is_guide_sound_)
            throw Failure{"it says that the Cluster is down. Check that every slot has a primary."};
        std::set<const RedisNode*> serving;
        for (const redisReply* range : elements_of(ranges)) {
            const auto parts = elements_of(*range);
            const auto primary = elements_of(*parts[2]);
            RedisNode& shard = shard_at(
                {std::string{text_of(*primary[0])}, static_cast<std::uint16_t>(primary[1]->integer)}, guide_);
            std::fill(owners_.begin() + parts[0]->integer, owners_.begin() + parts[1]->integer + 1, &shard);
            // A shard has many ranges once slots have moved.
            if (!serving.insert(&shard).second) continue;
            shard.expect_replicas(replicas_to_await(replicas_of(parts, nodes_, promotes_stale_nodes_)));
            choose_probe_key(shard);
        }
        // A node with no slots is dropped only if it is down, since it may be taking over its first slot.
        for (auto& [server, shard] : shards_) {
            if (!serving.contains(&shard) && shard.obstacle() != nullptr && !shard.is_on_first_round())
                shard.aim_at({});
        }
    } catch (const Failure& failure) {
        guide_.reject({failure.what()});
    }

    const RedisSetting& setting_;
    /// The seed that is asked for the slots.
    RedisNode guide_;
    /// Has no server, so it fails every command. It owns the slots that no shard has.
    RedisNode nowhere_;
    std::map<Server, RedisNode> shards_;
    std::vector<RedisNode*> owners_{slot_count, &nowhere_};
    std::size_t format_slot_ = slot_of_key(layout::format_key);
    /// The latest answer to CLUSTER NODES.
    std::string nodes_;
    /// By default a Cluster promotes no node that has not followed the present primary.
    bool promotes_stale_nodes_ = false;
    Every question_{500ms};
    bool is_asking_ = false;
    bool is_guide_sound_ = false;
    bool has_checked_format_ = false;
};

}  // namespace

std::unique_ptr<RedisTopology> follow_cluster(const RedisSetting& setting) {
    return std::make_unique<Cluster>(setting);
}

}  // namespace ringside
