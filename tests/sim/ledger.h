#pragma once

#include "persist/redis/reply.h"
#include "persist/stores/layout.h"
#include "sim/database.h"

namespace ringside::sim {

struct LedgerEntry {
    std::string reason;
    Coins change = 0;
    std::string escrow;
    RoomId room = RoomId::none;

    [[nodiscard]] bool is_ending() const {
        return reason == layout::settled_reason || reason.starts_with(layout::refunded_prefix);
    }
};

inline std::vector<LedgerEntry> read_ledger(Database& database, PlayerId player) {
    std::vector<LedgerEntry> ledger;
    const Database::Reply reply = database.run({"LRANGE", layout::ledger_key(player), "0", "-1"});
    for (const redisReply* line : elements_of(*reply)) {
        FieldReader fields{text_of(*line)};
        LedgerEntry& entry = ledger.emplace_back();
        fields.skip(1);
        entry.reason = fields.text();
        entry.change = fields.number<Coins>();
        fields.skip(1);
        entry.escrow = fields.text();
        entry.room = RoomId{fields.number<std::uint64_t>()};
    }
    return ledger;
}

}  // namespace ringside::sim
