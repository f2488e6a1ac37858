#include "persist/audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "base/error.h"
#include "persist/layout.h"
#include "persist/ledger_check.h"
#include "persist/redis/client.h"
#include "persist/redis/reply.h"

namespace ringside {
namespace {

using Command = std::vector<std::string>;

// Together these bound how long the audit keeps Redis from the players.
constexpr std::size_t commands_in_flight = 1024;
constexpr std::size_t entries_per_page = 128;

// A transaction cannot follow a Cluster's redirections, and this is 60% slower.
constexpr const char* snapshot_script =
    "return {redis.pcall('HMGET',KEYS[1],'coins','escrow','fee','due','home'),redis.pcall('LLEN',KEYS[2]),"
    "redis.pcall('LRANGE',KEYS[2],0,ARGV[1]),redis.pcall('SCARD',KEYS[3])}";

Command ledger_page(PlayerId player, std::size_t first, std::size_t end) {
    return {"LRANGE", layout::ledger_key(player), std::to_string(first), std::to_string(end - 1)};
}

class Auditor {
public:
    Auditor(const RedisEndpoint& endpoint, Millis clock_offset)
        : client_(loop_, endpoint, RedisAccess::read_only),
          clock_offset_(clock_offset),
          is_cluster_(endpoint.kind == RedisEndpoint::Kind::cluster) {}

    AuditReport run() {
        client_.wait_until_ready(3s);
        // In this order, every wallet in the bitmap is older than the counter and than its own check.
        ask({"GET", layout::wallets_key}, [&](const redisReply& reply) { wallets_ = text_of(reply); });
        wait_for_fewer_than(1);
        ask({"GET", layout::last_player_key}, [&](const redisReply& reply) {
            last_player_ = parse_number<std::uint64_t>(text_of(reply)).value_or(0);
        });
        wait_for_fewer_than(1);

        const std::uint64_t last = std::max<std::uint64_t>(last_player_, wallets_.size() * 8);
        for (std::uint64_t id = 1; id <= last; ++id) {
            if (id <= last_player_ || had_wallet(PlayerId{id})) take_snapshot(PlayerId{id});
            if (in_flight_ >= commands_in_flight) wait_for_fewer_than(commands_in_flight / 2);
        }
        wait_for_fewer_than(1);
        return std::move(report_);
    }

private:
    struct Check {
        PlayerId player;
        LedgerCheck::Wallet wallet;
        std::size_t length;
        LedgerCheck ledger;
    };

    template <class Next>
    void ask(Command command, Next next) {
        ++in_flight_;
        client_.send(std::move(command), [this, next](const redisReply* reply) {
            --in_flight_;
            if (reply != nullptr && reply->type != REDIS_REPLY_ERROR) return next(*reply);
            if (!failure_.empty()) return;
            failure_ = fmt::format("the audit could not finish: {}. Check Redis, and run it again.",
                                   reply == nullptr ? "the link to Redis was lost" : text_of(*reply));
        });
    }

    void wait_for_fewer_than(std::size_t limit) {
        for (TimePoint next = client_.poll(Clock::now()); in_flight_ >= limit && failure_.empty();
             next = client_.poll(Clock::now())) {
            loop_.turn(next);
        }
        if (!failure_.empty()) throw Failure{failure_};
    }

    [[nodiscard]] bool had_wallet(PlayerId player) const {
        const std::size_t byte = raw(player) / 8;
        return byte < wallets_.size() &&
               (static_cast<unsigned char>(wallets_[byte]) & (0x80U >> (raw(player) % 8))) != 0;
    }

    void mismatch(PlayerId player, std::string_view finding) {
        if (++report_.mismatches > AuditReport::max_findings) return;
        report_.findings.push_back(fmt::format("player {}: {}", raw(player), finding));
    }

    // A ledger only grows, so its length in the snapshot fixes the entries that later pages must read.
    void take_snapshot(PlayerId player) {
        Command command{"EXEC"};
        if (is_cluster_) {
            command = layout::call("", player, std::to_string(entries_per_page - 1));
            command[0] = "EVAL_RO";
            command[1] = snapshot_script;
        } else {
            const auto queued = [](const redisReply&) {};
            ask({"MULTI"}, queued);
            ask({"HMGET", layout::record_key(player), "coins", "escrow", "fee", "due", "home"}, queued);
            ask({"LLEN", layout::ledger_key(player)}, queued);
            ask(ledger_page(player, 0, entries_per_page), queued);
            ask({"SCARD", layout::ended_key(player)}, queued);
        }
        ask(std::move(command),
            [this, player, asked_at = wall_now() + clock_offset_](const redisReply& reply) {
                if (failure_.empty()) check_snapshot(player, elements_of(reply), asked_at);
            });
    }

    void check_snapshot(PlayerId player, std::span<const redisReply* const> parts, WallTime asked_at) {
        if (std::ranges::any_of(parts,
                                [](const redisReply* part) { return part->type == REDIS_REPLY_ERROR; })) {
            return mismatch(player, "a key has the wrong type");
        }
        const auto record = elements_of(*parts[0]);
        const auto length = static_cast<std::size_t>(parts[1]->integer);
        if (record[0]->type == REDIS_REPLY_NIL) {
            if (length > 0 || had_wallet(player)) mismatch(player, "the wallet has vanished");
            return;
        }
        ++report_.players;
        if (raw(player) > last_player_)
            mismatch(player, "the id is above the counter, so a newcomer will get it");
        const auto coins = parse_number<Coins>(text_of(*record[0]));
        if (!coins || *coins < 0) return mismatch(player, "the wallet is damaged");
        report_.coins += std::min(*coins, std::numeric_limits<Coins>::max() - report_.coins);

        const LedgerCheck::Wallet wallet{.coins = *coins,
                                         .escrow = std::string{text_of(*record[1])},
                                         .fee = parse_number<Coins>(text_of(*record[2])).value_or(-1),
                                         .remembered_endings = static_cast<std::size_t>(parts[3]->integer)};
        if (!wallet.escrow.empty())
            check_open_escrow(player, wallet.escrow, text_of(*record[3]),
                              parse_number<HostId>(text_of(*record[4])).value_or(0), asked_at);
        const LedgerCheck ledger{[this, player](const std::string& finding) { mismatch(player, finding); }};
        check_page(std::make_shared<Check>(Check{player, wallet, length, ledger}), *parts[2]);
    }

    void check_page(const std::shared_ptr<Check>& check, const redisReply& page) {
        for (const redisReply* entry : elements_of(page)) check->ledger.add(text_of(*entry));
        const std::size_t read = check->ledger.entries();
        if (read >= check->length || page.elements == 0) return check->ledger.compare(check->wallet);
        ask(ledger_page(check->player, read, std::min(read + entries_per_page, check->length)),
            [this, check](const redisReply& next) { check_page(check, next); });
    }

    void check_open_escrow(PlayerId player, const std::string& escrow, std::string_view due, HostId home,
                           WallTime asked_at) {
        ++report_.open_escrows;
        if (WallTime{Millis{parse_number<std::int64_t>(due).value_or(0)}} < asked_at) {
            mismatch(player, fmt::format("escrow {} is overdue, with no ticket, seat or result", escrow));
        }
        const std::string member =
            layout::index_member(player, layout::parse_escrow(escrow).value_or(EscrowId{}), home);
        ask({"ZSCORE", layout::open_escrows_key, member}, [this, player, escrow](const redisReply& score) {
            if (score.type != REDIS_REPLY_NIL) return;
            // It may have ended since the snapshot, which is the one good reason to be missing.
            ask({"HGET", layout::record_key(player), "escrow"},
                [this, player, escrow](const redisReply& open) {
                    if (text_of(open) != escrow) return;
                    mismatch(player, fmt::format("escrow {} is open, but missing from the index", escrow));
                });
        });
    }

    EventLoop loop_;
    RedisClient client_;
    Millis clock_offset_;
    bool is_cluster_;
    std::size_t in_flight_ = 0;
    std::string failure_;
    std::string wallets_;
    std::uint64_t last_player_ = 0;
    AuditReport report_;
};

}  // namespace

AuditReport audit(const RedisEndpoint& endpoint, Millis clock_offset) {
    return Auditor{endpoint, clock_offset}.run();
}

}  // namespace ringside
