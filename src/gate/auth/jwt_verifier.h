#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "base/bytes.h"
#include "config/config.h"
#include "persist/stores/layout.h"

struct evp_pkey_st;  // NOLINT(readability-identifier-naming): OpenSSL names it.

namespace ringside {

/// Checks tokens against the configured issuers. The algorithm is the issuer's, whatever a token says.
class JwtVerifier {
public:
    /// Throws a Failure for a key file that cannot be used.
    explicit JwtVerifier(const Config& config);

    /// Empty unless the token is signed, meant for us, and valid at `now`.
    std::optional<layout::Credential> verify(std::string_view token, WallTime now);

private:
    struct Issuer {
        Config::JwtIssuer settings;
        std::filesystem::file_time_type written_at;
        std::string secret;
        /// There are several while the issuer rotates its keys.
        std::vector<std::shared_ptr<evp_pkey_st>> public_keys;
    };

    static Issuer load(const Config::JwtIssuer& settings);
    static void reload_if_changed(Issuer& issuer);
    static bool is_signed(const Issuer& issuer, Bytes content, Bytes signature);

    std::vector<Issuer> issuers_;
};

}  // namespace ringside
