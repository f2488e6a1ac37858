// What games save for a player, and the requests and results that change it.

#include "base/log.h"
#include "logic/player_agent.h"

namespace ringside {
namespace {

using wire::ErrorCode;

constexpr Duration load_patience = 2s;
constexpr std::size_t longest_refusal = 256;

void check_size(const Buffer& bytes) {
    if (bytes.size() > max_saved_bytes) throw BadInput{"saved data and answers may have 64 KiB at most"};
}

/// Runs a game's code. False, with a line in the log, if it throws.
template <class Hook>
bool survives(PlayerId player, std::string_view game, Hook hook) {
    try {
        hook();
        return true;
    } catch (const std::exception& error) {
        log::error({.player = player}, "the lobby of {} failed: {}", game, error.what());
    } catch (...) {
        log::error({.player = player}, "the lobby of {} failed", game);
    }
    return false;
}

}  // namespace

GameData* PlayerAgent::data_of(std::string_view game) {
    const auto found = std::ranges::find(data_, game, &GameData::game);
    return found != data_.end() ? &*found : nullptr;
}

bool PlayerAgent::must_load_data(const std::string& game, Asked asked, std::function<void()> then) {
    if (!shard_.game_lobbies.contains(game) || data_of(game) != nullptr) return false;
    start_call<std::pair<GameData, LastCall>>(
        asked, [this, game](auto done) { store().load_data(id_, game, done); },
        [this, then = std::move(then)](std::pair<GameData, LastCall> loaded) {
            data_.push_back(std::move(loaded.first));
            last_call_ = std::move(loaded.second);
            if (then) then();
        });
    return true;
}

bool PlayerAgent::upgrade(GameData& data) {
    Lobby& lobby = *shard_.game_lobbies.at(data.game);
    return data.version == 0 || data.version == lobby.version() || survives(id_, data.game, [&] {
               if (data.version > lobby.version()) {
                   throw Failure{
                       fmt::format("the saved data has version {}, and this server knows only up to {}",
                                   data.version, lobby.version())};
               }
               Buffer upgraded = lobby.upgrade(data.version, data.bytes);
               check_size(upgraded);
               data.bytes = std::move(upgraded);
               data.version = lobby.version();
           });
}

void PlayerAgent::call_lobby(Asked asked, const wire::CallT& call) {
    if (!is_current(asked)) return;
    if (asked.key.id == 0) return refuse(asked, ErrorCode::malformed_frame);
    if (!shard_.game_lobbies.contains(call.game)) return refuse(asked, ErrorCode::unknown_game);
    if (must_load_data(call.game, asked, [this, asked, call] { call_lobby(asked, call); })) return;
    if (asked.key == last_call_.request) return answer_call(last_call_);
    if (asked.key < last_call_.request)
        return refuse(asked, ErrorCode::out_of_turn, "a later call has been made");
    if (repeat_decline(asked)) return;

    GameData& data = *data_of(call.game);
    const bool is_handled = upgrade(data) && survives(id_, call.game, [&] {
                                try {
                                    run_lobby(asked, call, data);
                                } catch (const NotEnoughCoins&) {
                                    decline(asked, ErrorCode::not_enough_coins);
                                } catch (const BadInput& refusal) {
                                    decline(asked, ErrorCode::bad_input,
                                            std::string_view{refusal.what()}.substr(0, longest_refusal));
                                }
                            });
    if (!is_handled) decline(asked, ErrorCode::internal, "the game's lobby failed, and nothing was changed");
}

void PlayerAgent::run_lobby(Asked asked, const wire::CallT& call, const GameData& data) {
    Lobby& lobby = *shard_.game_lobbies.at(call.game);
    Account account{.player = id_,
                    .coins = record_.coins,
                    .rating = record_.rating,
                    .now = shard_.runtime.wall_time(),
                    .random = shard_.runtime.random()};
    const GameData changed{call.game, lobby.version(),
                           lobby.handle(account, data.bytes, {call.type, call.payload})};
    check_size(changed.bytes);
    check_size(account.answer);
    // A refund must still fit the wallet.
    if (account.coins < 0 || account.coins > max_coins - (escrow() != nullptr ? escrow()->fee : 0))
        throw BadInput{"the wallet cannot hold that"};

    const LastCall made{asked.key, account.answer_type, std::move(account.answer)};
    const Coins change = account.coins - record_.coins;
    if (change == 0 && changed.bytes == data.bytes) return answer_call(made);
    if (!shard_.redis.available()) return refuse(asked, ErrorCode::try_again);
    // It is never given up: "try again" would invite a second purchase.
    start_write({.send =
                     [this, made, change, changed, at = account.now](PlayerStore::Done done) {
                         store().trade(id_, made, change, changed, at, std::move(done));
                     },
                 .then =
                     [this, asked, made, changed](Verdict verdict) {
                         if (verdict == Verdict::stale_session) return is_current(asked) ? kick() : void();
                         if (verdict != Verdict::applied) return refuse(asked, ErrorCode::try_again);
                         *data_of(changed.game) = changed;
                         last_call_ = made;
                         if (is_current(asked)) answer_call(made);
                     }});
}

void PlayerAgent::answer_call(const LastCall& call) {
    tell(wire::AnswerT{.type = call.answer_type, .payload = call.answer, .coins = record_.coins},
         call.request.id);
}

GameData PlayerAgent::apply_changes(const control::SeatResultT& result) {
    GameData* data = result.changes.empty() ? nullptr : data_of(result.game);
    GameData changed;
    if (data == nullptr || !upgrade(*data)) return changed;
    // If the game fails here, the reward is still paid.
    survives(id_, result.game, [&] {
        Lobby& lobby = *shard_.game_lobbies.at(result.game);
        Buffer bytes = lobby.apply(data->bytes, result.changes);
        check_size(bytes);
        changed = {result.game, lobby.version(), std::move(bytes)};
    });
    return changed;
}

bool PlayerAgent::has_data_for_match() {
    const auto mode =
        escrow() != nullptr ? shard_.config.modes.find(escrow()->mode) : shard_.config.modes.end();
    if (attempt_.seated || mode == shard_.config.modes.end()) return true;
    if (must_load_data(mode->second.game, {.deadline = now() + load_patience})) return false;
    GameData* data = data_of(mode->second.game);
    if (data == nullptr || upgrade(*data)) return true;
    refund(wire::RefundReason::saved_data_unreadable);
    return false;
}

}  // namespace ringside
