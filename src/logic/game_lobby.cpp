#include "logic/game_lobby.h"

#include <fmt/format.h>

namespace ringside::logic {
namespace {

constexpr std::size_t longest_refusal = 256;

}  // namespace

GameLobby::GameLobby(std::string game, std::unique_ptr<Lobby> lobby, shape::ShapeCache& shapes,
                     LobbyGuard& guard)
    : game_(std::move(game)),
      lobby_(std::move(lobby)),
      shapes_(shapes),
      shape_(shape::shape_of(shapes, *lobby_)),
      guard_(guard) {}

std::string_view GameLobby::shape_text() const {
    return shape_ != nullptr ? shape_->text() : std::string_view{};
}

std::optional<shape::SavedData> GameLobby::read(PlayerId player, const shape::SavedData& stored) {
    std::optional<shape::SavedData> data;
    const char* name = stored.version < version() ? "migrate" : "reading the saved data";
    guard_.run({player, game_, name, stored.bytes, {stored.bytes}},
               [&] { data = shape::bring_up_to_date(shapes_, *lobby_, stored); });
    return data;
}

shape::SavedData GameLobby::with_bytes(const shape::SavedData& data, Buffer bytes) {
    // New fields may have taken the data past the limit, and that must not lock the player out.
    if (bytes.size() > std::max(max_saved_bytes, data.bytes.size()))
        throw BadInput{"saved data may have 64 KiB at most"};
    shape::SavedData changed{data.version, data.shape, std::move(bytes), data.aside};
    if (shape_ != nullptr) shapes_.prune(changed.aside, *shape_, changed.bytes);
    return changed;
}

tl::expected<shape::SavedData, GameLobby::Refusal> GameLobby::handle(Account& account, RequestKey key,
                                                                     Message request,
                                                                     const shape::SavedData& data) {
    tl::expected<shape::SavedData, Refusal> result;
    const LobbyGuard::Hook hook{account.player,
                                game_,
                                "on_request",
                                object_bytes(key),
                                {data.bytes, object_bytes(request.type), request.payload}};
    const bool has_run = guard_.run(hook, [&] {
        try {
            Buffer bytes;
            {
                const RunningCode running{CodeOwner::game};
                bytes = lobby_->handle(account, data.bytes, request);
            }
            if (account.answer.size() > max_saved_bytes) throw BadInput{"an answer may have 64 KiB at most"};
            result = with_bytes(data, std::move(bytes));
        } catch (const NotEnoughCoins&) {
            result = tl::unexpected{Refusal{wire::ErrorCode::not_enough_coins}};
        } catch (const BadInput& refusal) {
            const std::string_view why = refusal.what();
            result = tl::unexpected{
                Refusal{wire::ErrorCode::bad_input, std::string{why.substr(0, longest_refusal)}}};
        }
    });
    if (!has_run)
        return tl::unexpected{Refusal{.detail = "the game's lobby failed, and nothing was changed"}};
    return result;
}

std::optional<shape::SavedData> GameLobby::apply(PlayerId player, const MatchChanges& changes,
                                                 const shape::SavedData& data) {
    std::optional<shape::SavedData> changed;
    const Bytes escrow = object_bytes(changes.escrow);
    guard_.run({player, game_, "on_result", escrow, {escrow}}, [&] {
        if (changes.version > version())
            throw shape::Unreadable{
                fmt::format("the changes are for version {} of the saved data", changes.version)};
        const shape::ReadByName by_name{
            shapes_, changes.shape.empty() ? nullptr : &shapes_.add(changes.shape), changes.bytes};
        Buffer bytes;
        {
            const RunningCode running{CodeOwner::game};
            bytes = lobby_->apply(data.bytes, changes.bytes);
        }
        changed = with_bytes(data, std::move(bytes));
    });
    return changed;
}

}  // namespace ringside::logic
