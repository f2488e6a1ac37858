#include "admin/players.h"

#include <fmt/format.h>

#include <boost/algorithm/hex.hpp>

#include "base/display_text.h"

namespace ringside::admin {
namespace {

constexpr std::int64_t ledger_page = 1000;
constexpr std::size_t max_reason_bytes = 256;
constexpr std::size_t max_grant_key_bytes = 200;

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

PlayerId Players::by_name(const std::string& name) {
    const PlayerId player = store_.owner_of(layout::name_credential(name));
    if (player == PlayerId::none)
        throw Refusal{404, "no player logs in with that name; a display name cannot be looked up"};
    return player;
}

PlayerId Players::by_subject(const std::string& subject, const std::string& issuer) {
    PlayerId found = PlayerId::none;
    for (const auto& [name, settings] : launch_.config.jwt) {
        if (!issuer.empty() && issuer != name) continue;
        const PlayerId player = store_.owner_of(layout::jwt_credential(settings.issuer, subject));
        if (player == PlayerId::none) continue;
        if (found != PlayerId::none && found != player)
            throw Refusal{409, "several issuers have that subject; name one"};
        found = player;
    }
    if (found == PlayerId::none) throw Refusal{404, "no player has that subject"};
    return found;
}

Json Players::show(PlayerId player) {
    const StoredPlayer stored = store_.load(player);
    const PlayerRecord& record = stored.record;
    Json shown{{"player", player},          {"name", record.name},
               {"coins", record.coins},     {"rating", record.rating},
               {"matches", record.matches}, {"banned", stored.ban ? Json(*stored.ban) : Json{}},
               {"logins", Json::array()},   {"ticket", nullptr},
               {"saved", Json::object()}};
    SavedDataView view = saved_data();
    for (const auto& [game, data] : stored.saved_data) {
        if (data.empty()) continue;
        shown["saved"][game] = view.show(game, data);
        shown["saved_versions"][game] = SavedDataView::version_of(data);
    }
    for (const auto& [game, changes] : stored.kept_changes) {
        if (!changes.empty()) shown["kept_changes"].push_back(game);
    }
    for (const auto& [kind, hash] : stored.logins) shown["logins"].push_back(kind.substr(0, kind.find('-')));
    if (const std::optional<Escrow>& escrow = record.escrow) {
        shown["ticket"] = {{"mode", escrow->mode}, {"fee", escrow->fee}};
        if (escrow->binding)
            shown["ticket"]["room"] = fmt::format("{:016x}", raw(escrow->binding->room.id()));
    }
    return shown;
}

Json Players::ledger(PlayerId player, std::int64_t from, std::int64_t count) {
    if (count < 1 || count > ledger_page) throw Refusal{400, "the count must be from 1 to 1,000"};
    store_.load(player);  // Throws if there is no such player.
    const std::int64_t total = store_.ledger_length(player);
    from = std::clamp<std::int64_t>(from < 0 ? total + from : from, 0, total);
    Json page{{"player", player}, {"total", total}, {"from", from}, {"entries", Json::array()}};
    for (const std::string& line : store_.ledger(player, from, count))
        page["entries"].push_back(read_entry(line));
    return page;
}

Json Players::export_all(PlayerId player) {
    Json all = show(player);
    const StoredPlayer stored = store_.load(player);
    for (const auto& [game, data] : stored.saved_data)
        all["saved_hex"][game] = boost::algorithm::hex_lower(data);
    for (const auto& [game, changes] : stored.kept_changes) {
        if (!changes.empty()) all["kept_hex"][game] = boost::algorithm::hex_lower(changes);
    }
    Json& entries = all["ledger"] = Json::array();
    while (true) {
        const std::vector<std::string> page = store_.ledger(player, std::ssize(entries), ledger_page);
        if (page.empty()) return all;
        for (const std::string& line : page) entries.push_back(read_entry(line));
    }
}

Json Players::set_saved(PlayerId player, const SavedDataView::Edit& edit) try {
    const std::string& game = edit.game;
    const auto own = launch_.catalog.games.find(game);
    const std::string stored = store_.load(player).saved_data[game];
    const SavedDataView::Change change =
        saved_data().set(stored, own != launch_.catalog.games.end() ? &own->second : nullptr, edit);
    if (!store_.edit_data(player, game, stored, change.stored))
        throw Failure{"the player changed the data just now; try again"};
    tell_logic(player);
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
    const std::string verdict = store_.grant(player, key, amount, reason, wall_time());
    if (verdict == "conflict") throw Refusal{409, "that key was used for another amount"};
    if (verdict != "applied" && verdict != "repeated")
        throw Refusal{409,
                      amount < 0 ? "the wallet has fewer coins than that" : "the wallet cannot hold that"};
    tell_logic(player);
    return {
        {"player", player}, {"coins", store_.load(player).record.coins}, {"repeated", verdict == "repeated"}};
}

void Players::kick(PlayerId player, wire::KickReason reason) {
    store_.revoke_sessions(player, wall_time());
    tell_logic(player, reason);
}

void Players::ban(PlayerId player, const std::string& reason) {
    require_reason(reason);
    store_.ban(player, reason);
    kick(player, wire::KickReason::banned);
}

void Players::erase(PlayerId player) {
    const Refusal playing{409,
                          "the player has a ticket or a seat; ban them, and try again when it has ended"};
    if (store_.load(player).record.escrow) throw Refusal{playing};
    // The migration would list the player again.
    if (parse_number<std::uint64_t>(store_.format_1_counter()))
        throw Failure{"Redis is being migrated to a new format; try again in a minute"};
    ban(player, "being erased");
    if (!store_.erase(player)) throw Refusal{playing};
    tell_logic(player, wire::KickReason::by_operator);
}

}  // namespace ringside::admin
