#include "admin/players.h"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>

#include "base/display_text.h"
#include "base/text.h"
#include "persist/redis/reply.h"
#include "persist/stores/layout.h"
#include "shm/host_status.h"

namespace ringside::admin {
namespace {

constexpr std::int64_t ledger_page = 1000;
constexpr std::size_t max_reason_bytes = 256;
constexpr std::size_t max_grant_key_bytes = 200;
constexpr std::string_view login_prefix = "login:";
constexpr std::string_view data_prefix = "data:";
constexpr std::string_view kept_prefix = "kept:";

Json json_of(const redisReply& reply) {
    if (reply.type == REDIS_REPLY_NIL) return nullptr;
    if (reply.type == REDIS_REPLY_INTEGER) return reply.integer;
    if (reply.type != REDIS_REPLY_ARRAY) return text_of(reply);
    Json items = Json::array();
    for (const redisReply* item : elements_of(reply)) items.push_back(json_of(*item));
    return items;
}

void require_reason(const std::string& reason) {
    if (!is_display_text(reason, max_reason_bytes))
        throw Refusal{400, "give a reason: one line of up to 256 bytes"};
}

Json read_entry(const std::string& line) {
    FieldReader fields{line};
    Json entry{{"time_ms", fields.number<std::int64_t>()},
               {"reason", fields.text()},
               {"change", fields.number<Coins>()},
               {"balance", fields.number<Coins>()}};
    const bool is_grant = entry["reason"] == layout::granted_reason;
    if (const std::string_view id = fields.text(); is_grant || id != "-")
        entry[is_grant ? "key" : "escrow"] = id;
    if (const auto room = fields.number<std::uint64_t>(); room != 0)
        entry["room"] = fmt::format("{:016x}", room);
    if (fields.rest() != "-") entry[is_grant ? "note" : "mode"] = fields.rest();
    return entry;
}

}  // namespace

Json Players::ask(std::vector<std::string> command) { return redis_.ask(std::move(command), json_of); }

std::string Players::step(const char* function, PlayerId player, const std::vector<std::string>& arguments) {
    std::vector<std::string> command{"FCALL",
                                     library::function(function),
                                     "4",
                                     layout::record_key(player),
                                     layout::ledger_key(player),
                                     layout::ended_key(player),
                                     layout::grants_key(player)};
    command.insert(command.end(), arguments.begin(), arguments.end());
    const std::string reply = ask(std::move(command));
    if (reply == "no_such_player") throw Refusal{404, fmt::format("there is no player {}", raw(player))};
    return reply.substr(0, reply.find('\0'));
}

std::map<std::string, std::string> Players::record(PlayerId player) {
    const Json pairs = ask({"HGETALL", layout::record_key(player)});
    std::map<std::string, std::string> fields;
    for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) fields[pairs[at]] = pairs[at + 1];
    if (!fields.contains("coins")) throw Refusal{404, fmt::format("there is no player {}", raw(player))};
    return fields;
}

PlayerId Players::owner_of(const std::string& key) {
    const Json stored = ask({"GET", key});
    return stored.is_null()
               ? PlayerId::none
               : PlayerId{FieldReader{stored.get_ref<const std::string&>()}.number<std::uint64_t>()};
}

PlayerId Players::by_name(const std::string& name) {
    const PlayerId player = owner_of(layout::name_credential(name).key());
    if (player == PlayerId::none)
        throw Refusal{404, "no player logs in with that name; a display name cannot be looked up"};
    return player;
}

PlayerId Players::by_subject(const std::string& subject, const std::string& issuer) {
    PlayerId found = PlayerId::none;
    for (const auto& [name, settings] : launch_.config.jwt) {
        const PlayerId player = issuer.empty() || issuer == name
                                    ? owner_of(layout::jwt_credential(settings.issuer, subject).key())
                                    : PlayerId::none;
        if (player == PlayerId::none) continue;
        if (found != PlayerId::none && found != player)
            throw Refusal{409, "several issuers have that subject; name one"};
        found = player;
    }
    if (found == PlayerId::none) throw Refusal{404, "no player has that subject"};
    return found;
}

Json Players::show(PlayerId player) {
    auto fields = record(player);
    const auto number = [&](const char* name) {
        return parse_number<std::int64_t>(fields[name]).value_or(0);
    };
    Json shown{{"player", player},
               {"name", boost::algorithm::unhex(fields["name"])},
               {"coins", number("coins")},
               {"rating", number("rating")},
               {"matches", number("matches")},
               {"banned", fields.contains("banned") ? Json(fields["banned"]) : Json{}},
               {"logins", Json::array()},
               {"ticket", nullptr},
               {"saved", Json::object()}};
    SavedDataView view = saved_data();
    for (const auto& [field, value] : fields) {
        if (field.starts_with(data_prefix) && !value.empty()) {
            const std::string game = field.substr(data_prefix.size());
            shown["saved"][game] = view.show(game, value);
            shown["saved_versions"][game] = SavedDataView::version_of(value);
        }
        if (field.starts_with(kept_prefix) && !value.empty())
            shown["kept_changes"].push_back(field.substr(kept_prefix.size()));
        if (field.starts_with(login_prefix))
            shown["logins"].push_back(
                field.substr(login_prefix.size(), field.find('-') - login_prefix.size()));
    }
    if (!fields["escrow"].empty()) shown["ticket"] = {{"mode", fields["mode"]}, {"fee", number("fee")}};
    if (const auto room = parse_number<std::uint64_t>(fields["room"]); room && !fields["escrow"].empty())
        shown["ticket"]["room"] = fmt::format("{:016x}", *room);
    return shown;
}

Json Players::ledger(PlayerId player, std::int64_t from, std::int64_t count) {
    if (count < 1 || count > ledger_page) throw Refusal{400, "the count must be from 1 to 1,000"};
    record(player);
    const std::int64_t total = ask({"LLEN", layout::ledger_key(player)});
    from = std::clamp<std::int64_t>(from < 0 ? total + from : from, 0, total);
    Json page{{"player", player}, {"total", total}, {"from", from}, {"entries", Json::array()}};
    for (const Json& line :
         ask({"LRANGE", layout::ledger_key(player), std::to_string(from), std::to_string(from + count - 1)}))
        page["entries"].push_back(read_entry(line));
    return page;
}

Json Players::export_all(PlayerId player) {
    Json all = show(player);
    for (const auto& [field, value] : record(player)) {
        const std::string game = field.substr(field.find(':') + 1);
        if (field.starts_with(data_prefix)) all["saved_hex"][game] = boost::algorithm::hex_lower(value);
        if (field.starts_with(kept_prefix) && !value.empty())
            all["kept_hex"][game] = boost::algorithm::hex_lower(value);
    }
    Json& entries = all["ledger"] = Json::array();
    for (std::size_t before = SIZE_MAX; std::exchange(before, entries.size()) != entries.size();) {
        const Json page = ledger(player, std::ssize(entries), ledger_page);
        entries.insert(entries.end(), page["entries"].begin(), page["entries"].end());
    }
    return all;
}

Json Players::shape_fields() { return ask({"HGETALL", layout::shapes_key}); }

Json Players::set_saved(PlayerId player, const SavedDataView::Edit& edit) try {
    const std::string& game = edit.game;
    const auto own = launch_.catalog.games.find(game);
    const std::string stored = record(player)[std::string{data_prefix} + game];
    const SavedDataView::Change change =
        saved_data().set(stored, own != launch_.catalog.games.end() ? &own->second : nullptr, edit);
    if (step("edit_data", player, {game, stored, change.stored}) != "applied")
        throw Failure{"the player changed the data just now; try again"};
    desk_.player_changed(player, wire::KickReason::logged_in_elsewhere);
    return change.before;
} catch (const shape::Unreadable& error) {
    throw Refusal{400, error.what()};
}

Json Players::grant(PlayerId player, Coins amount, const std::string& reason, const std::string& key) {
    require_reason(reason);
    if (amount == 0 || amount < -max_coins || amount > max_coins)
        throw Refusal{400, "the amount must be a whole number other than 0, within 10^15"};
    if (key.empty() || key.size() > max_grant_key_bytes || !is_plain(key, "_-.:/+="))
        throw Refusal{400, "the key must have 1 to 200 letters, digits or _-.:/+="};
    const std::string verdict =
        step("grant", player,
             {key, std::to_string(amount), reason, layout::spell(HostStatus::open(launch_.run).wall_time()),
              std::to_string(max_coins)});
    if (verdict == "conflict") throw Refusal{409, "that key was used for another amount"};
    if (verdict != "applied" && verdict != "repeated")
        throw Refusal{409,
                      amount < 0 ? "the wallet has fewer coins than that" : "the wallet cannot hold that"};
    desk_.player_changed(player, wire::KickReason::logged_in_elsewhere);
    return {{"player", player}, {"coins", show(player)["coins"]}, {"repeated", verdict == "repeated"}};
}

void Players::kick(PlayerId player, wire::KickReason reason) {
    step("revoke", player, {layout::spell_session_clock(HostStatus::open(launch_.run).wall_time()), "all"});
    desk_.player_changed(player, reason);
}

void Players::ban(PlayerId player, const std::string& reason) {
    require_reason(reason);
    step("ban", player, {reason});
    kick(player, wire::KickReason::banned);
}

void Players::unban(PlayerId player) { step("ban", player); }

void Players::erase(PlayerId player) {
    const Refusal playing{409,
                          "the player has a ticket or a seat; ban them, and try again when it has ended"};
    if (!record(player)["escrow"].empty()) throw Refusal{playing};
    // The migration would list the player again.
    if (const Json counter = ask({"GET", layout::format_1::last_player_key});
        counter.is_string() && parse_number<std::uint64_t>(counter.get_ref<const std::string&>()))
        throw Failure{"Redis is being migrated to a new format; try again in a minute"};
    ban(player, "being erased");
    // The record goes last, since it leads to the rest: an erasure that is cut short can be repeated.
    for (const auto& [field, hash] : record(player)) {
        if (field.starts_with(kept_prefix))
            ask({"HDEL", layout::kept_changes_key,
                 layout::kept_member(player, field.substr(kept_prefix.size()))});
        if (!field.starts_with(login_prefix)) continue;
        const std::string key = layout::Credential{field.substr(login_prefix.size()), hash}.key();
        if (owner_of(key) == player) ask({"DEL", key});
    }
    ask({"ZREM", layout::leaderboard_key, std::to_string(raw(player))});
    ask({"HDEL", layout::players_key, std::to_string(raw(player))});
    if (step("erase", player) != "applied") throw Refusal{playing};
    desk_.player_changed(player, wire::KickReason::by_operator);
}

}  // namespace ringside::admin
