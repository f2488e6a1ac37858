#pragma once

#include "base/bytes.h"
#include "persist/stores/account_store.h"

namespace ringside {

/// Lets any gate continue a session without asking Redis.
Buffer sign_resume_token(const SigningKey& key, Identity account, WallTime expires);

/// Empty when the token is forged or has expired.
std::optional<Identity> check_resume_token(const SigningKey& key, Bytes token, WallTime now);

}  // namespace ringside
