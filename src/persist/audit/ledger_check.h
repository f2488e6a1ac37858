#pragma once

#include <ringside/ids.h>

#include <functional>
#include <string>
#include <string_view>
#include <unordered_set>

namespace ringside {

/// Replays one player's ledger, entry by entry, and reports whatever does not add up.
class LedgerCheck {
public:
    using Report = std::function<void(const std::string& finding)>;

    /// What the player's other keys held when the ledger had exactly the entries that were added.
    struct Wallet {
        Coins coins = 0;
        /// Empty when none is open.
        std::string escrow;
        Coins fee = 0;
        std::size_t remembered_endings = 0;
    };

    explicit LedgerCheck(Report report) : report_(std::move(report)) {}

    void add(std::string_view entry);
    void compare(const Wallet& wallet);

    [[nodiscard]] std::size_t entries() const { return entries_; }

private:
    void add_charge(const std::string& escrow, Coins change);
    void add_ending(const std::string& escrow, Coins change, bool refund);
    void report_abandoned_charge();

    Report report_;
    std::size_t entries_ = 0;
    Coins sum_ = 0;
    Coins balance_ = 0;
    std::string open_;
    Coins open_fee_ = 0;
    std::unordered_set<std::string> ended_;
};

}  // namespace ringside
