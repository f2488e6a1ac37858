#include "persist/audit/audit.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include <tsl/robin_set.h>
#include <thread>
#include "base/error.h"
#include "persist/audit/ledger_check.h"
#include "persist/redis/client.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"
#include "persist/stores/record_reader.h"

namespace ringside {
namespace {

using Command = std::vector<std::string>;

// Together these bound how long the audit keeps Redis from the players.
constexpr const char* players_per_page = "256";
constexpr std::size_t entries_per_page = 128;

constexpr Duration migration_timeout = 5s;

// For a Redis Cluster only, where a transaction cannot follow redirections. The script is 60% slower.
constexpr const char* snapshot_script =
    "return {redis.pcall('HGETALL',KEYS[1]),redis.pcall('LLEN',KEYS[2]),"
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
        await_migration();
        ask({"HLEN", layout::kept_changes_key},
            [&](const redisReply& count) { report_.kept_changes = count.integer; });
        // A player is marked `has_wallet` only after the wallet is made, so a snapshot that is taken after
        // the mark was read must find the wallet.
        std::string cursor = "0";
        do {
            ask({"HSCAN", layout::players_key, cursor, "COUNT", players_per_page},
                [&](const redisReply& page) {
                    cursor = text_of(*elements_of(page)[0]);
                    take_snapshots(*elements_of(page)[1]);
                });
            wait_for_replies();
        } while (cursor != "0");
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

    void wait_for_replies() {
        for (TimePoint next = client_.poll(Clock::now()); in_flight_ != 0 && failure_.empty();
             next = client_.poll(Clock::now())) {
            loop_.turn(next);
        }
        if (!failure_.empty()) throw Failure{failure_};
    }

    std::string get(const char* key) {
        std::string value;
        ask({"GET", key}, [&](const redisReply& reply) { value = text_of(reply); });
        wait_for_replies();
        return value;
    }

    /// Until the migration from format 1 ends, the list of players lacks some.
    void await_migration() {
        std::string progress;
        for (TimePoint moved_at = Clock::now();
             parse_number<std::uint64_t>(get(layout::format_1::last_player_key));
             std::this_thread::sleep_for(50ms)) {
            if (std::string latest = get(layout::format_1::progress_key); latest != progress) {
                progress = std::move(latest);
                moved_at = Clock::now();
            }
            if (Clock::now() - moved_at > migration_timeout)
                throw Failure{
                    "Redis still has format 1. A running host migrates it within a minute; try again then."};
        }
    }

    void take_snapshots(const redisReply& page) {
        for_each_field(page, [this](std::string_view id, std::string_view mark) {
            const PlayerId player{parse_number<std::uint64_t>(id).value_or(0)};
            // A scan may give the same player twice.
            if (seen_.insert(player).second) take_snapshot(player, mark == layout::has_wallet);
        });
    }

    void mismatch(PlayerId player, std::string_view finding) {
        if (++report_.mismatches > AuditReport::max_findings) return;
        report_.findings.push_back(fmt::format("player {}: {}", raw(player), finding));
    }

    // A ledger only grows, so its length in the snapshot fixes the entries that later pages must read.
    void take_snapshot(PlayerId player, bool had_wallet) {
        Command command{"EXEC"};
        if (is_cluster_) {
            command = layout::call("", player, std::to_string(entries_per_page - 1));
            command[0] = "EVAL_RO";
            command[1] = snapshot_script;
        } else {
            const auto queued = [](const redisReply&) {};
            ask({"MULTI"}, queued);
            ask({"HGETALL", layout::record_key(player)}, queued);
            ask({"LLEN", layout::ledger_key(player)}, queued);
            ask(ledger_page(player, 0, entries_per_page), queued);
            ask({"SCARD", layout::ended_key(player)}, queued);
        }
        ask(std::move(command),
            [this, player, had_wallet, asked_at = wall_now() + clock_offset_](const redisReply& reply) {
                if (failure_.empty()) check_snapshot(player, had_wallet, elements_of(reply), asked_at);
            });
    }

    void check_snapshot(PlayerId player, bool had_wallet, std::span<const redisReply* const> parts,
                        WallTime asked_at) {
        if (std::ranges::any_of(parts,
                                [](const redisReply* part) { return part->type == REDIS_REPLY_ERROR; })) {
            return mismatch(player, "a key has the wrong type");
        }
        RecordFields fields;
        for_each_field(*parts[0], [&](auto name, auto value) { fields.emplace_back(name, value); });
        const auto length = static_cast<std::size_t>(parts[1]->integer);
        if (fields.empty()) {
            if (length > 0) return mismatch(player, "the wallet has vanished");
            if (had_wallet) check_erased(player);
            return;
        }
        ++report_.players;
        const auto record = read_record(fields);
        if (!record)
            return mismatch(player, fmt::format("the wallet is damaged, in the field {}", record.error()));
        report_.coins += std::min(record->coins, std::numeric_limits<Coins>::max() - report_.coins);

        LedgerCheck::Wallet wallet{.coins = record->coins,
                                   .remembered_endings = static_cast<std::size_t>(parts[3]->integer)};
        if (const std::optional<Escrow>& escrow = record->escrow) {
            wallet.escrow = layout::spell(escrow->id);
            wallet.fee = escrow->fee;
            check_open_escrow(player, *escrow, asked_at);
        }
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

    /// The player may have been erased since the list was read, which is the one good reason to be gone.
    void check_erased(PlayerId player) {
        ask({"HGET", layout::players_key, std::to_string(raw(player))},
            [this, player](const redisReply& mark) {
                if (mark.type != REDIS_REPLY_NIL) mismatch(player, "the wallet has vanished");
            });
    }

    void check_open_escrow(PlayerId player, const Escrow& open_escrow, WallTime asked_at) {
        ++report_.open_escrows;
        const std::string escrow = layout::spell(open_escrow.id);
        if (open_escrow.due < asked_at)
            mismatch(player, fmt::format("escrow {} is overdue, with no ticket, seat or result", escrow));
        const std::string member = layout::index_member(player, open_escrow.id, open_escrow.home);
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
    tsl::robin_set<PlayerId> seen_;
    AuditReport report_;
};

}  // namespace

AuditReport audit(const RedisEndpoint& endpoint, Millis clock_offset) {
    return Auditor{endpoint, clock_offset}.run();
}

}  // namespace ringside
