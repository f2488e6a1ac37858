#pragma once

#include <atomic>

#include "persist/stores/account_store.h"

namespace ringside {

/// The signing key in shared memory, so that a restarted gate checks resume tokens without Redis.
class KeptKey {
public:
    [[nodiscard]] std::optional<SigningKey> load() const {
        return is_whole_ ? std::optional{key_} : std::nullopt;
    }

    void store(const SigningKey& key) {
        if (load() == key) return;
        is_whole_ = false;
        key_ = key;
        is_whole_ = true;
    }

private:
    SigningKey key_{};
    std::atomic<bool> is_whole_ = false;
};

}  // namespace ringside
