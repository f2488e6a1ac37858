#pragma once

#include <ringside/limits.h>
#include <ringside/message.h>
#include <ringside/state.h>

#include <chrono>
#include <string>

namespace ringside {

/// Sends the error `not_enough_coins`.
class NotEnoughCoins : public BadInput {
public:
    NotEnoughCoins() : BadInput("not enough coins") {}
};

/// The player who made a lobby request. Nothing is stored unless the handler returns.
struct Account {
    PlayerId player = PlayerId::none;
    /// The balance, with this request's changes so far.
    Coins coins = 0;
    std::int32_t rating = 0;
    std::chrono::sys_time<std::chrono::milliseconds> now{};
    /// New for each request, and unknown to the client.
    std::uint64_t random = 0;

    std::uint16_t answer_type = 0;
    std::vector<std::uint8_t> answer;

    void spend(Coins amount) {
        if (amount < 0) throw BadInput{"an amount must not be negative"};
        if (amount > coins) throw NotEnoughCoins{};
        coins -= amount;
    }
    void grant(Coins amount) {
        if (amount < 0) throw BadInput{"an amount must not be negative"};
        if (amount > max_coins - coins) throw BadInput{"the wallet cannot hold that much"};
        coins += amount;
    }
    /// The client gets the reply once the changes are stored. If none is given, the reply is empty.
    void reply(Message message) {
        answer_type = message.type;
        answer.assign(message.payload.begin(), message.payload.end());
    }
};

/// A game's part outside matches. It runs on the player's logic shard, and keeps no state of its own.
/// Derive from LobbyOf.
class Lobby {
public:
    virtual ~Lobby() = default;

    /// The version of the saved data. Raise it only for a change that `migrate` has to make.
    [[nodiscard]] virtual std::uint32_t version() const { return 1; }
    /// Null for a lobby that reads the bytes by itself.
    [[nodiscard]] virtual Describe describe() const { return nullptr; }

    // `saved` is at `version`, or empty for a newcomer.
    virtual std::vector<std::uint8_t> upgrade(std::uint32_t old_version, Bytes old) = 0;
    virtual std::vector<std::uint8_t> handle(Account& account, Bytes saved, Message request) = 0;
    virtual std::vector<std::uint8_t> apply(Bytes saved, Bytes changes) = 0;
};

/// `Data` is what is saved for each player: plain data, of up to `max_saved_bytes`.
template <class Data>
class LobbyOf : public Lobby {
public:
    /// The type of `&L::migrate` for a lobby L that does not override it.
    using NoMigration = Data (LobbyOf::*)(std::uint32_t, Bytes);

    /// Its changes to coins and data are stored in one step, and once however often the request is sent.
    virtual void on_request(Account& account, Data& data, Message request) = 0;

    /// Applies a match's `Result::changes`, in the step that pays its reward.
    virtual void on_result(Data& /*data*/, Bytes /*changes*/) {}

    /// Reads data of an earlier version, such as with `from_bytes<DataV1>(old)`.
    virtual Data migrate(std::uint32_t old_version, Bytes /*old*/) {
        throw std::runtime_error{"the game has no migration from version " + std::to_string(old_version)};
    }

    [[nodiscard]] Describe describe() const final { return description_of<Data>; }
    std::vector<std::uint8_t> upgrade(std::uint32_t old_version, Bytes old) final {
        return to_bytes(migrate(old_version, old));
    }
    std::vector<std::uint8_t> handle(Account& account, Bytes saved, Message request) final {
        Data data = read(saved);
        on_request(account, data, request);
        return to_bytes(data);
    }
    std::vector<std::uint8_t> apply(Bytes saved, Bytes changes) final {
        Data data = read(saved);
        on_result(data, changes);
        return to_bytes(data);
    }

private:
    static Data read(Bytes saved) { return saved.empty() ? Data{} : from_bytes<Data>(saved); }
};

}  // namespace ringside
