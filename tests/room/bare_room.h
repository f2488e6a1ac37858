#pragma once

#include <gtest/gtest.h>

#include "room/live/live_room.h"
#include "room/replay/still_runtime.h"

namespace ringside::test {

/// What the parts of a room need around them, with no host. It keeps every record that they send.
class BareRoom : public ::testing::Test {
protected:
    BareRoom() {
        runtime_.on_send = [this](Record record) {
            auto& records = record.kind == RecordKind::control ? controls_ : deliveries_;
            records.emplace_back(record.bytes.begin(), record.bytes.end());
        };
    }

    static Claim claim_of(std::uint64_t player) { return {PlayerId{player}, {}, 0}; }

    template <class Table>
    [[nodiscard]] std::vector<typename Table::NativeTableType> sent() const {
        std::vector<typename Table::NativeTableType> messages;
        for (const Buffer& bytes : controls_)
            dispatch_control<Table>(bytes, [&](const auto& message) { messages.push_back(message); });
        return messages;
    }

    StillRuntime runtime_;
    MapCache maps_;
    RoomContext context_{runtime_, maps_};
    RoomState state_{.key = {RoomId{1}, 1}, .mode = {.game = "game", .room_size = 3}, .enter_timeout = 10s};
    std::vector<Buffer> controls_;
    std::vector<Buffer> deliveries_;
};

}  // namespace ringside::test
