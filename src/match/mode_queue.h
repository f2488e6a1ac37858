#pragma once

#include <ringside/matcher.h>

#include <memory>
#include <optional>

#include "base/address.h"
#include "service/gauges.h"

namespace ringside {

class Match;

/// One matcher: that of a mode, or of one private room. It tells the service whose a result is.
struct ModeQueue final : MatchResults {
    ModeQueue(Match& service, const Mode& settings, std::string room_code)
        : match(service), mode(settings), code(std::move(room_code)) {}

    RoomHandle open(std::span<const Seating> seatings) override;
    void join(RoomHandle room, Seating seating) override;
    void refuse(TicketId ticket) override;

    Match& match;
    const Mode& mode;
    /// Empty unless it is private.
    std::string code;
    std::unique_ptr<Matcher> matcher;
    /// Its mode's, if that is shown.
    ModeGauges* gauges = nullptr;
    /// The groups and rooms that point to it.
    std::size_t users = 0;
    /// The room process that had its private room, and has yet to say whether it still does.
    std::optional<Address> awaited_server;
};

}  // namespace ringside
