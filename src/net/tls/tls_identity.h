#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

namespace ringside {

struct TlsContextFree {
    void operator()(SSL_CTX* context) const;
};
using TlsContext = std::unique_ptr<SSL_CTX, TlsContextFree>;

/// The text of a PEM file of 1 MiB at most. Throws a Failure.
std::string read_pem(const std::string& file);

/// A server's context with this chain, leaf first. Throws a Failure, as do the next two.
TlsContext context_with_chain(std::string_view pem);

/// Refuses a key that is not the certificate's.
void use_key(SSL_CTX& context, std::string_view pem);

/// Refuses a certificate that has expired or is not valid yet.
void check_dates(const SSL_CTX& context);

}  // namespace ringside
