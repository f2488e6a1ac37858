#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

namespace ringside {

/// An OpenSSL object, with the function that frees it.
template <class Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;
using TlsContext = std::shared_ptr<SSL_CTX>;

/// A source for OpenSSL's PEM functions. It borrows `text`.
Owned<BIO> reader_of(std::string_view text);
/// For the same functions, which would otherwise ask at the terminal.
inline int no_passphrase(char*, int, int, void*) { return -1; }

/// The text of a PEM file of 1 MiB at most. Throws a Failure.
std::string read_pem(const std::string& file);

/// A server's context with this chain, leaf first. Throws a Failure, as do the next two.
TlsContext context_with_chain(std::string_view pem);

/// Refuses a key that is not the certificate's.
void use_key(SSL_CTX& context, std::string_view pem);

/// Refuses a certificate that has expired or is not valid yet.
void check_dates(const SSL_CTX& context);

}  // namespace ringside
