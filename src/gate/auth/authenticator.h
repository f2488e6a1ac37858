#pragma once

#include "base/offload.h"
#include "gate/auth/jwt_verifier.h"
#include "persist/stores/account_store.h"
#include "service/service.h"

namespace ringside {

/// Turns a client's credentials into a player. A callback never runs before the call that took it returns.
class Authenticator {
public:
    template <class Value>
    using Done = AccountStore::Done<Value>;

    struct Refusal {
        wire::ErrorCode code = wire::ErrorCode::bad_credentials;
        std::string_view detail;
    };

    /// With no `hasher`, passwords are refused.
    Authenticator(Runtime& runtime, const Config& config, AccountStore& store, Offload* hasher)
        : runtime_(runtime), config_(config), store_(store), hasher_(hasher), jwt_(config) {}

    /// Either refuses at once, or calls `done` later.
    [[nodiscard]] std::optional<Refusal> log_in(const wire::Login& login, const SigningKey& key,
                                                Done<Identity> done);
    [[nodiscard]] std::optional<Refusal> link(PlayerId player, const wire::Link& link, Done<void> done);

private:
    struct PasswordLogin;

    [[nodiscard]] std::optional<Refusal> check_form(std::string_view name, std::string_view password) const;
    [[nodiscard]] LoginSeed seed() const { return {runtime_.wall_time(), runtime_.random()}; }
    void check_password(const std::shared_ptr<PasswordLogin>& login, const AccountStore::Owner& owner);
    void sign_up(const std::shared_ptr<PasswordLogin>& login, const std::string& hashed);
    /// False when the hasher is busy. `then` gets an empty string if there was no memory for hashing.
    bool hash(std::string password, std::function<void(const std::string&)> then);

    Runtime& runtime_;
    const Config& config_;
    AccountStore& store_;
    Offload* hasher_;
    JwtVerifier jwt_;
};

}  // namespace ringside
