// What games save for a player, and the requests and results that change it.

#include "base/log.h"
#include "logic/player_agent.h"

namespace ringside {
namespace {

using wire::ErrorCode;

constexpr Duration load_patience = 2s;
// Past this many, the player starts no more matches of that game, so that none has to be thrown away.
constexpr std::size_t max_kept_changes = 64;
constexpr std::size_t remembered_builds = 4;

Buffer encode_kept(const std::vector<MatchChanges>& kept) {
    Buffer bytes;
    if (!kept.empty()) append_bytes(kept, bytes);
    return bytes;
}

void note_failure(MatchChanges& changes, std::uint64_t build) {
    if (changes.failed_builds.size() == remembered_builds)
        changes.failed_builds.erase(changes.failed_builds.begin());
    changes.failed_builds.push_back(build);
}

}  // namespace

PlayerAgent::GameCopy* PlayerAgent::data_of(std::string_view game) {
    const auto found = std::ranges::find(data_, game, &GameCopy::game);
    return found != data_.end() ? &*found : nullptr;
}

bool PlayerAgent::must_load_data(const std::string& game, Asked asked, std::function<void()> then) {
    if (!shard_.game_lobbies.contains(game) || data_of(game) != nullptr) return false;
    start_call<std::pair<GameData, LastCall>>(
        asked, [this, game](auto done) { shard_.load_data(id_, game, done); },
        [this, then = std::move(then)](std::pair<GameData, LastCall> loaded) {
            data_.push_back(read_data(loaded.first));
            last_call_ = std::move(loaded.second);
            if (then) then();
        });
    return true;
}

PlayerAgent::GameCopy PlayerAgent::read_data(const GameData& stored) {
    GameCopy copy{.game = stored.game};
    try {
        if (!stored.kept.empty()) copy.kept = from_bytes<std::vector<MatchChanges>>(stored.kept);
        shape::SavedData saved = shape::decode_saved(stored.saved);
        saved.shape = shard_.shape_registry.known().shape_of(stored.game, saved.version, saved.shape);
        GameLobby& lobby = shard_.game_lobbies.at(stored.game);
        copy.saved = lobby.read(id_, saved);
        // Data that only a later binary can read is no failure of this one, and must not undo a going back.
        if (!copy.saved && saved.version < lobby.version()) shard_.runtime.gauges().add(Gauge::hooks_failed);
    } catch (const std::runtime_error& error) {
        log::error({.player = id_}, "the saved data of {} cannot be read: {}", stored.game, error.what());
    }
    return copy;
}

void PlayerAgent::call_lobby(Asked asked, const wire::CallT& call) {
    if (!is_current(asked)) return;
    if (asked.key.id == 0) return refuse(asked, ErrorCode::malformed_frame);
    if (!shard_.game_lobbies.contains(call.game)) return refuse(asked, ErrorCode::unknown_game);
    // The request goes back in line, since kept changes come first.
    if (must_load_data(call.game, asked, [this, asked, call] { take_up_again(asked, call); })) return;
    if (asked.key == last_call_.request) return answer_call(last_call_);
    if (asked.key < last_call_.request)
        return refuse(asked, ErrorCode::out_of_turn, "a later call has been made");
    if (repeat_decline(asked)) return;
    const std::optional<shape::SavedData>& saved = data_of(call.game)->saved;
    if (!saved)
        return decline(asked, ErrorCode::internal, "the saved data cannot be read, and was left as it is");
    run_lobby(asked, call, *saved);
}

void PlayerAgent::take_up_again(Asked asked, const wire::CallT& call) {
    if (!is_current(asked)) return;
    if (find_changes_to_retry() == nullptr) return call_lobby(asked, call);
    Request& request =
        *requests_.insert(requests_.begin(), {asked.key.id, asked.deadline, call.payload.size()});
    request.message.Set(wire::CallT{call});
}

void PlayerAgent::run_lobby(Asked asked, const wire::CallT& call, const shape::SavedData& saved) {
    Account account{.player = id_,
                    .coins = record_.coins,
                    .rating = record_.rating,
                    .now = shard_.runtime.wall_time(),
                    .random = shard_.runtime.random()};
    auto changed =
        shard_.game_lobbies.at(call.game).handle(account, asked.key, {call.type, call.payload}, saved);
    if (!changed) {
        if (changed.error().code == ErrorCode::internal) shard_.runtime.gauges().add(Gauge::hooks_failed);
        return decline(asked, changed.error().code, changed.error().detail);
    }
    // A refund must still fit the wallet.
    if (account.coins < 0 || account.coins > max_coins - (escrow() != nullptr ? escrow()->fee : 0))
        return decline(asked, ErrorCode::bad_input, "the wallet cannot hold that");

    const LastCall made{asked.key, account.answer_type, std::move(account.answer)};
    const Coins change = account.coins - record_.coins;
    if (change == 0 && changed->bytes == saved.bytes) return answer_call(made);
    if (!shard_.redis.available()) return refuse(asked, ErrorCode::try_again);
    const GameData stored{.game = call.game, .saved = shape::encode_saved(*changed), .edits = record_.edits};
    // It is never given up: "try again" would invite a second purchase.
    start_write({.send =
                     [this, made, change, stored, at = account.now](PlayerStore::Done done) {
                         store().trade(id_, made, change, stored, at, std::move(done));
                     },
                 .then =
                     [this, asked, made, call, edits = record_.edits,
                      changed = std::move(*changed)](Verdict verdict) {
                         if (verdict == Verdict::stale_session) return is_current(asked) ? kick() : void();
                         // An operator has changed the data, so the request is decided on again.
                         if (verdict == Verdict::conflict && edits != record_.edits)
                             return call_lobby(asked, call);
                         if (verdict != Verdict::applied) return refuse(asked, ErrorCode::try_again);
                         if (GameCopy* copy = data_of(call.game)) copy->saved = changed;
                         last_call_ = made;
                         if (is_current(asked)) answer_call(made);
                     }});
}

void PlayerAgent::answer_call(const LastCall& call) {
    tell(wire::AnswerT{.type = call.answer_type, .payload = call.answer, .coins = record_.coins},
         call.request.id);
}

/// If the game fails here, the reward is still paid, and the changes are kept for a build that can apply
/// them.
PlayerAgent::DataChange PlayerAgent::apply_changes(const control::SeatResultT& result) {
    const GameCopy* copy = result.changes.empty() ? nullptr : data_of(result.game);
    if (copy == nullptr) return {};
    MatchChanges changes{result.claim.escrow(), result.saved_version, result.changes_shape, result.changes};
    DataChange change{.copy = *copy, .stored = {.game = result.game, .edits = record_.edits}};
    if (auto changed = copy->saved ? shard_.game_lobbies.at(result.game).apply(id_, changes, *copy->saved)
                                   : std::nullopt) {
        change.stored.saved = shape::encode_saved(*changed);
        change.copy.saved = std::move(changed);
        return change;
    }
    note_failure(changes, shard_.runtime.build());
    change.copy.kept.push_back(std::move(changes));
    change.stored.kept = encode_kept(change.copy.kept);
    shard_.runtime.gauges().add(Gauge::changes_kept);
    // During an upgrade the room is ahead of this process, whose successor will apply them in a moment.
    change.has_failed = result.build == shard_.runtime.build();
    if (change.has_failed) shard_.runtime.gauges().add(Gauge::hooks_failed);
    return change;
}

PlayerAgent::GameCopy* PlayerAgent::find_changes_to_retry() {
    for (GameCopy& copy : data_) {
        if (copy.saved && std::ranges::any_of(
                              copy.kept, [this](const MatchChanges& changes) { return is_untried(changes); }))
            return &copy;
    }
    return nullptr;
}

bool PlayerAgent::is_untried(const MatchChanges& changes) const {
    return std::ranges::count(changes.failed_builds, shard_.runtime.build()) == 0;
}

/// One at a time, so that changes which bring the process down do not undo the others.
void PlayerAgent::retry_changes(GameCopy copy) {
    const auto changes =
        std::ranges::find_if(copy.kept, [this](const MatchChanges& kept) { return is_untried(kept); });
    if (auto changed =
            shard_.game_lobbies.at(copy.game).apply(id_, *changes, copy.saved.value_or(shape::SavedData{}))) {
        log::info("applied the kept changes of a match of {} for player {}", copy.game, raw(id_));
        copy.saved = std::move(changed);
        copy.kept.erase(changes);
    } else {
        note_failure(*changes, shard_.runtime.build());
    }
    const shape::SavedData saved = copy.saved.value_or(shape::SavedData{});
    const GameData stored{copy.game, saved.bytes.empty() ? Buffer{} : shape::encode_saved(saved),
                          encode_kept(copy.kept), record_.edits};
    start_write(
        {.send = [this, stored](PlayerStore::Done done) { store().store_data(id_, stored, std::move(done)); },
         .then =
             [this, copy = std::move(copy)](Verdict verdict) {
                 std::erase_if(data_, [&](const GameCopy& old) { return old.game == copy.game; });
                 if (verdict == Verdict::applied) data_.push_back(copy);
                 on_news(KeptChanges{copy.game});
             }});
}

/// Brings the index of kept changes up to date, once this build has tried them all.
void PlayerAgent::on(const KeptChanges& listed) {
    if (is_foreign_ ||
        must_load_data(listed.game, {.deadline = now() + load_patience}, [this, listed] { on_news(listed); }))
        return;
    const GameCopy* copy = data_of(listed.game);
    if (copy == nullptr || find_changes_to_retry() == copy) return;
    copy->kept.empty() ? shard_.kept_index.remove(id_, listed.game) : shard_.kept_index.add(id_, listed.game);
}

bool PlayerAgent::has_data_for_match() {
    const auto mode =
        escrow() != nullptr ? shard_.config.modes.find(escrow()->mode) : shard_.config.modes.end();
    if (attempt_.seated || mode == shard_.config.modes.end()) return true;
    if (must_load_data(mode->second.game, {.deadline = now() + load_patience})) return false;
    const GameCopy* copy = data_of(mode->second.game);
    // A player who has a seat may be in the match already, and keeps it.
    if (copy == nullptr || (copy->saved && copy->kept.size() < max_kept_changes) ||
        (binding() != nullptr && !attempt_.newly_bound))
        return true;
    refund(wire::RefundReason::saved_data_unreadable);
    return false;
}

void PlayerAgent::add_saved_data(control::SeatRequestT& request) {
    const auto mode = shard_.config.modes.find(escrow()->mode);
    const GameCopy* copy = mode != shard_.config.modes.end() ? data_of(mode->second.game) : nullptr;
    if (copy == nullptr || !copy->saved || copy->saved->bytes.empty()) return;
    request.saved = copy->saved->bytes;
    request.saved_version = copy->saved->version;
    request.saved_shape = shard_.game_lobbies.at(copy->game).shape_text();
}

}  // namespace ringside
