#include "net/tls/tls_identity.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "base/error.h"

namespace ringside {
namespace {

constexpr std::size_t max_pem_bytes = std::size_t{1} << 20;
constexpr long ticket_life_s = 24L * 60 * 60;

Owned<X509> next_certificate(const Owned<BIO>& reader) {
    return {::PEM_read_bio_X509(reader.get(), nullptr, no_passphrase, nullptr), ::X509_free};
}

[[noreturn]] void refuse_identity(const std::string& fault) {
    // A leftover error would be blamed on the next connection.
    ::ERR_clear_error();
    throw Failure{fault};
}

std::string date_of(const ASN1_TIME* time) {
    std::tm parts{};
    ::ASN1_TIME_to_tm(time, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), "%F %R UTC", &parts)};
}

TlsContext new_server_context() {
    TlsContext owner{::SSL_CTX_new(::TLS_server_method()), ::SSL_CTX_free};
    SSL_CTX* context = owner.get();
    ensure(context != nullptr);
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    ::SSL_CTX_set_security_level(context, 2);
    ::SSL_CTX_set_options(
        context, SSL_OP_NO_RENEGOTIATION | SSL_OP_CIPHER_SERVER_PREFERENCE | SSL_OP_PRIORITIZE_CHACHA);
    ::SSL_CTX_set_cipher_list(context, "ECDHE+AES128+AESGCM:ECDHE+AESGCM:ECDHE+CHACHA20");
    ::SSL_CTX_set_ciphersuites(context,
                               "TLS_AES_128_GCM_SHA256:TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256");
    // An idle connection then holds no record buffers, which are 33 KiB.
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    // Sessions live in the clients' tickets, which any gate can open.
    SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
    ::SSL_CTX_set_num_tickets(context, 1);
    ::SSL_CTX_set_timeout(context, ticket_life_s);
    return owner;
}

}  // namespace

Owned<BIO> reader_of(std::string_view text) {
    return {::BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), ::BIO_free_all};
}

std::string read_pem(const std::string& file) {
    std::error_code error;
    const std::size_t size = std::filesystem::file_size(file, error);
    if (error) throw Failure{"cannot read " + file + ": " + error.message()};
    if (size > max_pem_bytes) throw Failure{file + " is larger than 1 MiB. Is it a PEM file?"};
    std::string text(size, '\0');
    if (!std::ifstream{file, std::ios::binary}.read(text.data(), std::ssize(text)))
        fail_with_errno("cannot read " + file);
    return text;
}

TlsContext context_with_chain(std::string_view pem) {
    TlsContext context = new_server_context();
    const auto check = [](long result) {
        if (result == 1) return;
        const char* reason = ::ERR_reason_error_string(::ERR_peek_last_error());
        refuse_identity(std::string{"the certificate cannot be used: "} + (reason != nullptr ? reason : "?"));
    };
    const Owned<BIO> reader = reader_of(pem);
    const Owned<X509> leaf = next_certificate(reader);
    if (!leaf)
        refuse_identity("the file holds no certificate. Give the chain as PEM, the server's own first");
    check(::SSL_CTX_use_certificate(context.get(), leaf.get()));
    while (const Owned<X509> issuer = next_certificate(reader))
        check(SSL_CTX_add1_chain_cert(context.get(), issuer.get()));
    if (ERR_GET_REASON(::ERR_peek_last_error()) != PEM_R_NO_START_LINE)
        refuse_identity("the chain is cut short or damaged. Copy the file again");
    ::ERR_clear_error();
    return context;
}

void use_key(SSL_CTX& context, std::string_view pem) {
    const Owned<EVP_PKEY> key{
        ::PEM_read_bio_PrivateKey(reader_of(pem).get(), nullptr, no_passphrase, nullptr), ::EVP_PKEY_free};
    if (!key) refuse_identity("the file holds no private key. Give it as PEM, with no passphrase");
    if (::X509_check_private_key(::SSL_CTX_get0_certificate(&context), key.get()) != 1 ||
        ::SSL_CTX_use_PrivateKey(&context, key.get()) != 1) {
        refuse_identity("the key does not match the certificate. Give the key that it was made for");
    }
    ::ERR_clear_error();
}

void check_dates(const SSL_CTX& context) {
    const X509* certificate = ::SSL_CTX_get0_certificate(&context);
    if (const ASN1_TIME* end = ::X509_get0_notAfter(certificate); ::X509_cmp_current_time(end) <= 0)
        refuse_identity("the certificate expired at " + date_of(end) + ". Renew it");
    if (const ASN1_TIME* start = ::X509_get0_notBefore(certificate); ::X509_cmp_current_time(start) > 0)
        refuse_identity("the certificate is not valid before " + date_of(start) +
                        ". Check this machine's clock");
}

}  // namespace ringside
