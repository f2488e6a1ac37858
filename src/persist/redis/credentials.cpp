#include "persist/redis/credentials.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

#include "base/error.h"
#include "base/text.h"

namespace ringside {
namespace {

std::shared_ptr<SSL_CTX> make_tls_context(const std::string& ca_file) {
    std::shared_ptr<SSL_CTX> context{::SSL_CTX_new(::TLS_client_method()), ::SSL_CTX_free};
    ensure(context != nullptr);
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    // A reply that is cut short is never taken for a whole one, so an end without notice is harmless.
    ::SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
    ::SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
    // The file may hold an intermediate certificate, or the server's own.
    ::X509_VERIFY_PARAM_set_flags(::SSL_CTX_get0_param(context.get()), X509_V_FLAG_PARTIAL_CHAIN);
    const int loaded = ca_file.empty() ? ::SSL_CTX_set_default_verify_paths(context.get())
                                       : ::SSL_CTX_load_verify_file(context.get(), ca_file.c_str());
    ::ERR_clear_error();
    if (loaded != 1)
        throw Failure{"redis.ca_file: " + ca_file + " must be a readable file of PEM certificates"};
    return context;
}

}  // namespace

std::string read_redis_password(const std::string& file) {
    constexpr std::size_t max_bytes = 4096;
    std::ifstream stream{file, std::ios::binary};
    std::string password(max_bytes + 1, '\0');
    stream.read(password.data(), std::ssize(password));
    if (!stream && !stream.eof()) fail_with_errno("redis.password_file: cannot read " + file);
    password.resize(stream.gcount());
    password = std::string{without_byte_order_mark(password)};
    password.erase(password.find_last_not_of("\r\n") + 1);
    const bool is_one_line = password.find_first_of(std::string_view{"\r\n\0", 3}) == std::string::npos;
    if (password.empty() || !stream.eof() || !is_one_line) {
        throw Failure{"redis.password_file: " + file +
                      " must hold only the password, as one line of up to 4,096 bytes in UTF-8"};
    }
    return password;
}

std::shared_ptr<SSL_CTX> redis_tls_context(const std::string& ca_file) {
    struct Kept {
        std::filesystem::file_time_type written_at;
        std::shared_ptr<SSL_CTX> context;
    };
    // OpenSSL starts first, so that it is cleaned up after the contexts at exit.
    ::OPENSSL_init_ssl(0, nullptr);
    static std::mutex mutex;
    static std::map<std::string, Kept> contexts;
    std::error_code no_file;
    const std::filesystem::file_time_type written_at = std::filesystem::last_write_time(ca_file, no_file);
    const std::scoped_lock lock{mutex};
    Kept& kept = contexts[ca_file];
    if (!kept.context || kept.written_at != written_at) kept = {written_at, make_tls_context(ca_file)};
    return kept.context;
}

}  // namespace ringside
