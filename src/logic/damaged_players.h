#pragma once

#include <tsl/robin_set.h>

#include "base/log.h"
#include "persist/stores/layout.h"
#include "service/gauges.h"

namespace ringside::logic {

/// The players whose records cannot be read. Each login, result and sweep tries such a record again, so this
/// list makes sure that it is logged and counted only once.
class DamagedPlayers {
public:
    explicit DamagedPlayers(Gauges& gauges) : gauges_(gauges) {}

    void add(PlayerId player, std::string_view damage) {
        if (players_.size() >= most_remembered) players_.clear();
        if (!players_.insert(player).second) return;
        gauges_.add(Gauge::damaged_records);
        log::error({.player = player},
                   "set the player aside, since {} or a key beside it is damaged: {}. Repair it in Redis, "
                   "and the player can go on",
                   layout::record_key(player), damage);
    }

    void note_readable(PlayerId player) {
        if (players_.erase(player) != 0) log::info("the record of player {} can be read again", raw(player));
    }

private:
    static constexpr std::size_t most_remembered = 100'000;

    Gauges& gauges_;
    tsl::robin_set<PlayerId> players_;
};

}  // namespace ringside::logic
