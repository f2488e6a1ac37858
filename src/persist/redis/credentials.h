#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

/// The files that `[redis]` names. Each function throws a Failure with the cause and the fix.
namespace ringside {

/// The file's one line, without a byte order mark or the line's end.
std::string read_redis_password(const std::string& file);

/// A client context that trusts the certificates in `ca_file`, or the system's when that is empty.
/// Reading them is slow, so the context is kept until the file changes.
std::shared_ptr<SSL_CTX> redis_tls_context(const std::string& ca_file);

}  // namespace ringside
