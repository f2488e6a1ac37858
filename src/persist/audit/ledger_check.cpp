#include "persist/audit/ledger_check.h"

#include <fmt/core.h>
#include <ringside/limits.h>

#include "persist/redis/reply.h"
#include "persist/stores/layout.h"

namespace ringside {

void LedgerCheck::add(std::string_view entry) {
    const std::size_t index = entries_++;
    FieldReader fields{entry};
    fields.number<std::int64_t>();
    const std::string_view reason = fields.text();
    const auto change = fields.number<Coins>();
    const auto balance = fields.number<Coins>();
    const std::string escrow{fields.text()};
    Coins sum = 0;
    if (!fields.intact() || change < -max_coins || change > max_coins || balance < 0 || balance > max_coins ||
        __builtin_add_overflow(sum_, change, &sum)) {
        return report_(fmt::format("ledger entry {} is damaged", index));
    }
    if (balance_ + change != balance) {
        report_(fmt::format("ledger entry {} has a running balance of {}, not {}", index, balance,
                            balance_ + change));
    }
    sum_ = sum;
    balance_ = balance;

    if (index == 0 && reason != layout::created_reason) report_("the ledger lacks its first entry");
    if (reason == layout::created_reason) {
        if (index != 0) report_(fmt::format("ledger entry {} creates the wallet again", index));
    } else if (reason == layout::charged_reason) {
        add_charge(escrow, change);
    } else if (reason == layout::settled_reason || reason.starts_with(layout::refunded_prefix)) {
        add_ending(escrow, change, reason != layout::settled_reason);
    } else if (reason != layout::traded_reason && reason != layout::granted_reason) {
        report_(fmt::format("ledger entry {} has an unknown reason", index));
    }
}

void LedgerCheck::add_charge(const std::string& escrow, Coins change) {
    if (escrow == open_ || ended_.contains(escrow)) {
        report_(fmt::format("escrow {} was charged twice", escrow));
    } else if (!open_.empty()) {
        report_abandoned_charge();
    }
    open_ = escrow;
    open_fee_ = -change;
}

void LedgerCheck::add_ending(const std::string& escrow, Coins change, bool refund) {
    if (!ended_.insert(escrow).second) {
        report_(fmt::format("escrow {} ended twice", escrow));
    } else if (escrow != open_) {
        report_(fmt::format("escrow {} ended while it was not open", escrow));
    } else if (refund && change != open_fee_) {
        report_(fmt::format("escrow {} was refunded {} for a fee of {}", escrow, change, open_fee_));
    }
    if (escrow == open_) open_.clear();
}

void LedgerCheck::report_abandoned_charge() {
    report_(fmt::format("escrow {} was charged, but is neither open nor ended", open_));
}

void LedgerCheck::compare(const Wallet& wallet) {
    if (entries_ == 0) return report_("the ledger has vanished");
    if (wallet.coins != sum_) {
        report_(fmt::format("the wallet holds {}, but its ledger adds up to {}", wallet.coins, sum_));
    }
    if (wallet.escrow != open_) {
        if (!open_.empty()) report_abandoned_charge();
        if (!wallet.escrow.empty()) {
            report_(fmt::format("escrow {} is open in the wallet, but not in the ledger", wallet.escrow));
        }
    } else if (!open_.empty() && wallet.fee != open_fee_) {
        report_(fmt::format("escrow {} holds {}, but {} was charged", open_, wallet.fee, open_fee_));
    }
    if (wallet.remembered_endings < ended_.size()) {
        report_(fmt::format("{} escrows have ended, but only {} are remembered", ended_.size(),
                            wallet.remembered_endings));
    }
}

}  // namespace ringside
