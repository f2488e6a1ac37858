#include "gate/auth/jwt_verifier.h"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <sodium.h>

#include <boost/algorithm/string/trim.hpp>
#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "net/tls/tls_identity.h"

namespace ringside {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_token_bytes = 8192;
constexpr std::size_t max_key_file_bytes = std::size_t{64} * 1024;
// RFC 7518 asks for these minimums.
constexpr std::size_t min_secret_bytes = 32;
constexpr int min_rsa_bits = 2048;
constexpr std::size_t p256_bytes = 32;
/// For an issuer whose clock is ahead.
constexpr double early_seconds = 60;

/// Empty if `text` is not base64url.
Buffer decode_part(std::string_view text) {
    Buffer bytes(text.size() + 1);
    std::size_t size = 0;
    const bool is_whole = sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr,
                                            &size, nullptr, sodium_base64_VARIANT_URLSAFE_NO_PADDING) == 0;
    bytes.resize(is_whole ? size : 0);
    return bytes;
}

const Json& member(const Json& object, const char* name) {
    static const Json absent;
    return object.is_object() && object.contains(name) ? object[name] : absent;
}

/// A token holds the signature's two numbers side by side, but OpenSSL needs DER.
Buffer ecdsa_as_der(Bytes signature) {
    if (signature.size() != 2 * p256_bytes) return {};
    const Owned<ECDSA_SIG> pair{ECDSA_SIG_new(), ECDSA_SIG_free};
    ECDSA_SIG_set0(pair.get(), BN_bin2bn(signature.data(), p256_bytes, nullptr),
                   BN_bin2bn(signature.data() + p256_bytes, p256_bytes, nullptr));
    Buffer der(i2d_ECDSA_SIG(pair.get(), nullptr));
    std::uint8_t* out = der.data();
    i2d_ECDSA_SIG(pair.get(), &out);
    return der;
}

bool suits(EVP_PKEY* key, const std::string& algorithm) {
    if (algorithm == "RS256") return EVP_PKEY_is_a(key, "RSA") == 1 && EVP_PKEY_get_bits(key) >= min_rsa_bits;
    std::array<char, 32> curve{};
    return EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr) == 1 &&
           std::string_view{curve.data()} == SN_X9_62_prime256v1;
}

}  // namespace

JwtVerifier::JwtVerifier(const Config& config) {
    for (const auto& [name, settings] : config.jwt) {
        try {
            issuers_.push_back(load(settings));
        } catch (const Failure& failure) {
            throw Failure{fmt::format("{}: {}", config.origin_of("jwt." + name), failure.what())};
        }
    }
}

JwtVerifier::Issuer JwtVerifier::load(const Config::JwtIssuer& settings) {
    std::error_code unreadable;
    Issuer issuer{.settings = settings,
                  .written_at = std::filesystem::last_write_time(settings.key_file, unreadable)};
    std::ifstream file{settings.key_file, std::ios::binary};
    std::string text(max_key_file_bytes, '\0');
    if (file.read(text.data(), std::ssize(text))) throw Failure{settings.key_file + " is larger than 64 KiB"};
    if (!file.eof()) fail_with_errno("cannot read " + settings.key_file);
    text.resize(file.gcount());
    text = boost::algorithm::trim_copy(std::string{without_byte_order_mark(text)}, std::locale::classic());

    if (settings.algorithm == "HS256") {
        // If a public key were taken as the secret, anyone could sign.
        if (text.size() < min_secret_bytes || text.starts_with("-----"))
            throw Failure{settings.key_file + " must hold a shared secret of at least 32 bytes"};
        issuer.secret = std::move(text);
        return issuer;
    }
    const Owned<BIO> source = reader_of(text);
    while (EVP_PKEY* key = PEM_read_bio_PUBKEY(source.get(), nullptr, no_passphrase, nullptr))
        issuer.public_keys.emplace_back(key, EVP_PKEY_free);
    ERR_clear_error();
    if (issuer.public_keys.empty() || !std::ranges::all_of(issuer.public_keys, [&](const auto& key) {
            return suits(key.get(), settings.algorithm);
        })) {
        throw Failure{fmt::format("{} must hold PEM public keys for {}: RSA of 2,048 bits or more, or P-256",
                                  settings.key_file, settings.algorithm)};
    }
    return issuer;
}

void JwtVerifier::reload_if_changed(Issuer& issuer) {
    std::error_code unreadable;
    const auto written_at = std::filesystem::last_write_time(issuer.settings.key_file, unreadable);
    if (written_at == issuer.written_at) return;
    issuer.written_at = written_at;
    try {
        issuer = load(issuer.settings);
    } catch (const Failure& failure) {
        log::error("keeping the old keys: {}", failure.what());
    }
}

bool JwtVerifier::is_signed(const Issuer& issuer, Bytes content, Bytes signature) {
    if (!issuer.secret.empty()) {
        std::array<std::uint8_t, SHA256_DIGEST_LENGTH> expected{};
        return HMAC(EVP_sha256(), issuer.secret.data(), static_cast<int>(issuer.secret.size()),
                    content.data(), content.size(), expected.data(), nullptr) != nullptr &&
               signature.size() == expected.size() &&
               sodium_memcmp(signature.data(), expected.data(), expected.size()) == 0;
    }
    const Buffer encoded = issuer.settings.algorithm == "ES256" ? ecdsa_as_der(signature)
                                                                : Buffer{signature.begin(), signature.end()};
    const bool is_good = std::ranges::any_of(issuer.public_keys, [&](const auto& key) {
        const Owned<EVP_MD_CTX> context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
        return EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
               EVP_DigestVerify(context.get(), encoded.data(), encoded.size(), content.data(),
                                content.size()) == 1;
    });
    // TLS shares this thread's error queue, and would take these errors for its own.
    ERR_clear_error();
    return is_good;
}

std::optional<layout::Credential> JwtVerifier::verify(std::string_view token, WallTime now) {
    if (token.size() > max_token_bytes || std::ranges::count(token, '.') != 2) return std::nullopt;
    const std::string_view content = token.substr(0, token.rfind('.'));
    const Json header = Json::parse(decode_part(content.substr(0, content.find('.'))), nullptr, false);
    const Json claims = Json::parse(decode_part(content.substr(content.find('.') + 1)), nullptr, false);
    const Json& subject = member(claims, "sub");
    const Json& audience = member(claims, "aud");
    const Json& expires = member(claims, "exp");
    const Json& begins = member(claims, "nbf");

    const double seconds = std::chrono::duration<double>{now.time_since_epoch()}.count();
    const bool is_current =
        expires.is_number() && expires.get<double>() > seconds &&
        (begins.is_null() || (begins.is_number() && begins.get<double>() <= seconds + early_seconds));
    if (!is_current || !subject.is_string() || subject == Json("") || !member(header, "crit").is_null())
        return std::nullopt;
    for (Issuer& issuer : issuers_) {
        const Config::JwtIssuer& settings = issuer.settings;
        const Json us = settings.audience;
        const bool is_for_us = audience.is_array()
                                   ? std::find(audience.begin(), audience.end(), us) != audience.end()
                                   : audience == us;
        if (member(claims, "iss") != settings.issuer || member(header, "alg") != settings.algorithm ||
            !is_for_us)
            continue;
        reload_if_changed(issuer);
        if (is_signed(issuer, bytes_of(content), decode_part(token.substr(content.size() + 1))))
            return layout::jwt_credential(settings.issuer, subject.get<std::string>());
    }
    return std::nullopt;
}

}  // namespace ringside
