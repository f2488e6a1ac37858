#pragma once

#include <atomic>

#include "persist/stores/account_store.h"
#include "service/service.h"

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

/// A gate's copy of the key that signs resume tokens. It is read from Redis every second: if Redis loses the
/// key, the first gate that notices makes a new key, and the other gates must follow.
class SigningKeyCache {
public:
    SigningKeyCache(Runtime& runtime, AccountStore& store, KeptKey* kept)
        : runtime_(runtime),
          store_(store),
          kept_(kept),
          key_(kept != nullptr ? kept->load() : std::nullopt) {}

    [[nodiscard]] const std::optional<SigningKey>& key() const { return key_; }
    /// Redis has given the key to this process. Before that, the key is the kept one or missing.
    [[nodiscard]] bool is_confirmed() const { return is_confirmed_; }
    [[nodiscard]] TimePoint next_deadline() const { return fetch_at_; }

    void fetch() {
        fetch_at_ = runtime_.now() + 1s;
        if (is_confirmed_ && !store_.available()) return;
        fetch_at_ = never;
        // Never offer the kept key, because an operator deletes the stored key to revoke every token.
        const std::array fresh{runtime_.random(), runtime_.random(), runtime_.random(), runtime_.random()};
        store_.signing_key(std::bit_cast<SigningKey>(fresh), [this](const std::optional<SigningKey>& key) {
            fetch_at_ = runtime_.now() + (key || is_confirmed_ ? 1000ms : 50ms);
            if (!key) return;
            key_ = key;
            is_confirmed_ = true;
            if (kept_ != nullptr) kept_->store(*key);
        });
    }

private:
    Runtime& runtime_;
    AccountStore& store_;
    KeptKey* kept_;
    std::optional<SigningKey> key_;
    bool is_confirmed_ = false;
    TimePoint fetch_at_;
};

}  // namespace ringside
