#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "base/config.h"
#include "persist/redis_link.h"

namespace ringside {

struct Identity {
    PlayerId player = PlayerId::none;
    /// Higher than that of any earlier login.
    std::uint32_t session = 0;
};

using SigningKey = std::array<std::uint8_t, 32>;

/// Credentials and logins. An empty reply means "try again"; every call is safe to repeat.
class AccountStore {
public:
    AccountStore(RedisLink& link, Config::Economy economy) : link_(link), economy_(economy) {}

    [[nodiscard]] bool available() const { return link_.available(); }

    /// Signs the device up if it is new, and takes the next session number. Only its hash is stored.
    void log_in_device(std::string_view device, WallTime at,
                       std::function<void(std::optional<Identity>)> done);

    /// The world's key for resume tokens. The first `candidate` ever offered becomes the key.
    void signing_key(const SigningKey& candidate, std::function<void(std::optional<SigningKey>)> done);

private:
    struct Login;

    void sign_up(const std::shared_ptr<Login>& login);
    void open_session(const std::shared_ptr<Login>& login, std::string_view player_text);
    void note_wallet(PlayerId player);

    RedisLink& link_;
    Config::Economy economy_;
};

}  // namespace ringside
