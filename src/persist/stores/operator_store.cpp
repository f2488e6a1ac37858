#include "persist/stores/operator_store.h"

#include <ringside/limits.h>

namespace ringside {

std::vector<std::string> texts_of(const redisReply& reply) {
    if (reply.type == REDIS_REPLY_INTEGER) return {std::to_string(reply.integer)};
    if (reply.type != REDIS_REPLY_ARRAY) return {std::string{text_of(reply)}};
    std::vector<std::string> texts;
    for (const redisReply* item : elements_of(reply)) texts.emplace_back(text_of(*item));
    return texts;
}

std::string OperatorStore::step(const char* function, PlayerId player,
                                const std::vector<std::string>& arguments) {
    std::vector<std::string> command = layout::call(function, player, layout::grants_key(player));
    command[2] = "4";  // The grants are a fourth key.
    command.insert(command.end(), arguments.begin(), arguments.end());
    const std::string reply = ask_(std::move(command)).at(0);
    if (reply == "no_such_player") throw NoSuchPlayer{player};
    return reply.substr(0, reply.find('\0'));
}

StoredPlayer OperatorStore::load(PlayerId player) {
    const std::vector<std::string> texts = ask_({"HGETALL", layout::record_key(player)});
    RecordFields fields;
    for (std::size_t at = 1; at < texts.size(); at += 2) fields.emplace_back(texts[at - 1], texts[at]);
    if (std::ranges::count(fields, "coins", &RecordFields::value_type::first) == 0)
        throw NoSuchPlayer{player};
    return read_stored_player(fields);
}

std::string OperatorStore::saved_data(PlayerId player, const std::string& game) {
    return ask_({"HGET", layout::record_key(player), "data:" + game}).at(0);
}

PlayerId OperatorStore::owner_of(const layout::Credential& credential) {
    return PlayerId{FieldReader{ask_({"GET", credential.key()}).at(0)}.number<std::uint64_t>()};
}

std::int64_t OperatorStore::ledger_length(PlayerId player) {
    return std::stoll(ask_({"LLEN", layout::ledger_key(player)}).at(0));
}

std::vector<std::string> OperatorStore::ledger(PlayerId player, std::int64_t from, std::int64_t count) {
    return ask_(
        {"LRANGE", layout::ledger_key(player), std::to_string(from), std::to_string(from + count - 1)});
}

std::string OperatorStore::grant(PlayerId player, const std::string& key, Coins amount,
                                 const std::string& reason, WallTime now) {
    return step("grant", player,
                {key, std::to_string(amount), reason, layout::spell(now), std::to_string(max_coins)});
}

bool OperatorStore::edit_data(PlayerId player, const std::string& game, const std::string& before,
                              const std::string& after) {
    return step("edit_data", player, {game, before, after}) == "applied";
}

void OperatorStore::revoke_sessions(PlayerId player, WallTime now) {
    step("revoke", player, {layout::spell_session_clock(now), "all"});
}

// The record goes last, because it leads to the other keys. So an interrupted erasure can be repeated.
bool OperatorStore::erase(PlayerId player) {
    const StoredPlayer stored = load(player);
    for (const auto& [game, changes] : stored.kept_changes)
        ask_({"HDEL", layout::kept_changes_key, layout::kept_member(player, game)});
    for (const auto& [kind, hash] : stored.logins) {
        const layout::Credential credential{kind, hash};
        if (owner_of(credential) == player) ask_({"DEL", credential.key()});
    }
    ask_({"ZREM", layout::leaderboard_key, std::to_string(raw(player))});
    ask_({"HDEL", layout::players_key, std::to_string(raw(player))});
    return step("erase", player) == "applied";
}

}  // namespace ringside
