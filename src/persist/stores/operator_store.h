#pragma once

#include "persist/redis/blocking.h"
#include "persist/stores/layout.h"
#include "persist/stores/record_reader.h"

namespace ringside {

struct NoSuchPlayer : Failure {
    explicit NoSuchPlayer(PlayerId player) : Failure("there is no player " + std::to_string(raw(player))) {}
};

/// The elements of an array, or else the one value. Nil is an empty text.
std::vector<std::string> texts_of(const redisReply& reply);

/// What the operator reads and changes in Redis. Each call blocks and is safe to repeat. It throws
/// NoSuchPlayer, or another Failure when the outcome is unknown.
class OperatorStore {
public:
    /// Runs one command, and returns `texts_of` its reply.
    using Ask = std::function<std::vector<std::string>(std::vector<std::string> command)>;

    explicit OperatorStore(Ask ask) : ask_(std::move(ask)) {}
    explicit OperatorStore(BlockingRedis& redis)
        : ask_([&redis](std::vector<std::string> command) {
              return redis.ask(std::move(command), texts_of);
          }) {}

    StoredPlayer load(PlayerId player);
    /// Empty if there is none, or no such player.
    std::string saved_data(PlayerId player, const std::string& game);
    /// `none` if nobody logs in with this credential.
    PlayerId owner_of(const layout::Credential& credential);
    std::int64_t ledger_length(PlayerId player);
    std::vector<std::string> ledger(PlayerId player, std::int64_t from, std::int64_t count);
    /// For `RegisteredShapes::from_fields`.
    std::vector<std::string> shape_fields() { return ask_({"HGETALL", layout::shapes_key}); }
    /// The value that format 1 counted its players in. It is a number until the migration has ended.
    std::string format_1_counter() { return ask_({"GET", layout::format_1::last_player_key}).at(0); }

    /// Returns the verdict of `grant` in operator.lua.
    std::string grant(PlayerId player, const std::string& key, Coins amount, const std::string& reason,
                      WallTime now);
    /// False if the data is no longer `before`.
    bool edit_data(PlayerId player, const std::string& game, const std::string& before,
                   const std::string& after);
    void revoke_sessions(PlayerId player, WallTime now);
    void ban(PlayerId player, const std::string& reason) { step("ban", player, {reason}); }
    void unban(PlayerId player) { step("ban", player); }
    /// False if the player has an open escrow.
    bool erase(PlayerId player);

private:
    /// Returns the verdict.
    std::string step(const char* function, PlayerId player, const std::vector<std::string>& arguments = {});

    Ask ask_;
};

}  // namespace ringside
