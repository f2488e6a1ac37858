#pragma once

#include <ringside/ids.h>

#include <chrono>
#include <string>

namespace ringside {

/// One `[modes.NAME]` table of the configuration. A room keeps the settings that it opened with.
struct Mode {
    std::string name;
    /// The matcher that fills this mode's rooms.
    std::string kind = "free";
    std::string game = "relay";
    std::uint16_t room_size = 20;
    Coins fee = 0;
    std::chrono::milliseconds duration = std::chrono::minutes{3};
    /// Latecomers may join until the room is this old.
    std::chrono::milliseconds join_until = std::chrono::seconds{90};
    /// A ticket that has waited this long is refunded.
    std::chrono::milliseconds max_wait = std::chrono::minutes{2};
    /// How long a room gathers its messages before it sends them. Zero sends at once.
    std::chrono::milliseconds flush{50};
};

}  // namespace ringside
