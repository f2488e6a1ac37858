#include "persist/account_store.h"

#include "base/bytes.h"
#include "base/log.h"
#include "persist/layout.h"
#include "persist/reply.h"

namespace ringside {

struct AccountStore::Login {
    std::string credential_key;
    WallTime at;
    std::function<void(std::optional<Identity>)> done;
};

void AccountStore::log_in_device(std::string_view device, WallTime at,
                                 std::function<void(std::optional<Identity>)> done) {
    auto login = std::make_shared<Login>(Login{layout::device_key(device), at, std::move(done)});
    link_.send({"GET", login->credential_key}, [this, login](const redisReply* reply) {
        if (!succeeded(reply, "a login")) return login->done(std::nullopt);
        if (reply->type == REDIS_REPLY_NIL) return sign_up(login);
        open_session(login, text_of(*reply));
    });
}

void AccountStore::sign_up(const std::shared_ptr<Login>& login) {
    link_.send({"INCR", layout::last_player_key}, [this, login](const redisReply* counted) {
        if (!succeeded(counted, "a sign-up")) return login->done(std::nullopt);
        const std::string fresh = std::to_string(counted->integer);
        link_.send({"SET", login->credential_key, fresh, "NX", "GET"},
                   [this, login, fresh](const redisReply* earlier) {
                       if (!succeeded(earlier, "a sign-up")) return login->done(std::nullopt);
                       open_session(login, earlier->type == REDIS_REPLY_NIL ? fresh : text_of(*earlier));
                   });
    });
}

void AccountStore::open_session(const std::shared_ptr<Login>& login, std::string_view player_text) {
    const PlayerId player{parse_number<std::uint64_t>(player_text).value_or(0)};
    if (player == PlayerId::none) {
        log::error("a credential in Redis is damaged: it names no player");
        return login->done(std::nullopt);
    }
    link_.send(
        layout::call("ringside_log_in", player, layout::spell(login->at),
                     std::to_string(economy_.starting_coins), std::to_string(economy_.starting_rating)),
        [this, login, player](const redisReply* reply) {
            if (!succeeded(reply, "a login")) return login->done(std::nullopt);
            const auto session = static_cast<std::uint32_t>(reply->integer);
            if (session == 1) note_wallet(player);
            login->done(Identity{player, session});
        });
}

// Lets the audit tell a lost wallet from an id that was never used. The login does not wait for it.
void AccountStore::note_wallet(PlayerId player) {
    link_.send({"SETBIT", layout::wallets_key, std::to_string(raw(player)), "1"},
               [](const redisReply* reply) { succeeded(reply, "to note a new wallet"); });
}

void AccountStore::signing_key(const SigningKey& candidate,
                               std::function<void(std::optional<SigningKey>)> done) {
    auto finish = [candidate, done = std::move(done)](const redisReply* stored) {
        if (!succeeded(stored, "the signing key")) return done(std::nullopt);
        if (stored->type == REDIS_REPLY_NIL) return done(candidate);
        if (stored->len == candidate.size()) return done(read_object<SigningKey>(bytes_of(text_of(*stored))));
        log::error("{} in Redis is damaged: delete it, and a new one is made", layout::signing_key);
        done(std::nullopt);
    };
    // Reading first lets a gate start while Redis refuses writes.
    link_.send({"GET", layout::signing_key}, [this, candidate, finish](const redisReply* stored) {
        if (stored == nullptr || stored->type != REDIS_REPLY_NIL) return finish(stored);
        link_.send({"SET", layout::signing_key, std::string{text_of(Bytes{candidate})}, "NX", "GET"}, finish);
    });
}

}  // namespace ringside
