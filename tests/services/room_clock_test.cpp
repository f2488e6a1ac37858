#include <gtest/gtest.h>

#include "room/room_server.h"

namespace ringside {
namespace {

/// A clock that the test moves, and rings that lead nowhere.
class StillRuntime final : public Runtime {
public:
    [[nodiscard]] Address self() const override { return Address::room(0); }
    [[nodiscard]] TimePoint now() const override { return time; }
    [[nodiscard]] WallTime wall_time() const override { return {}; }
    std::uint64_t random() override { return 1; }
    bool try_send(Address, RecordKind, RecordParts, Duration) override { return true; }
    void send(Address, RecordKind, RecordParts, Duration) override {}
    [[nodiscard]] std::size_t backlog(Address) const override { return 0; }
    [[nodiscard]] bool has_ever_run(Address) const override { return true; }
    [[nodiscard]] bool is_gone(Address) const override { return false; }
    [[nodiscard]] std::uint64_t boot() const override { return 1; }
    [[nodiscard]] unsigned logics() const override { return 1; }
    [[nodiscard]] TimePoint drain_deadline() const override { return never; }
    Gauges& gauges() override { return gauges_; }

    TimePoint time{1h};

private:
    Gauges gauges_;
};

struct TickCounter final : Game {
    explicit TickCounter(int& count) : ticks(count) {}
    void on_tick(Room& room) override { EXPECT_EQ(room.now(), ++ticks * tick_length); }
    void save(std::vector<std::uint8_t>&) const override {}
    void load(Bytes) override {}

    int& ticks;
};

TEST(RoomClock, SixHundredTicksTakeAMinuteHoweverLateEachRuns) {
    int ticks = 0;
    Catalog catalog;
    catalog.games["counter"].create = [&] { return std::make_unique<TickCounter>(ticks); };
    const Config config{.timeouts = {.enter = 1h}, .modes = {{"mode", {.name = "mode", .game = "counter"}}}};
    StillRuntime runtime;
    RoomServer server{runtime, config, catalog};
    ControlEncoder encoder;
    const RoomKey room{RoomId{1}, 1};
    const Claim claim{PlayerId{1}, {}, 0};
    const control::ReserveT reserve{.serial = 1, .room = room, .mode = "mode", .seats = {{claim, 0, 0}}};
    server.receive(Address::match(), {RecordKind::control, encoder.encode(reserve)});
    server.receive(Address::logic(0), {RecordKind::control,
                                       encoder.encode(control::SeatRequestT{.claim = claim, .room = room})});

    const TimePoint end = runtime.time + 1min;
    for (int turn = 0; runtime.time < end; ++turn) {
        runtime.time = std::min(end, server.next_deadline() + turn * 37ms % 330ms);
        server.on_turn();
    }
    EXPECT_EQ(ticks, 600);
}

}  // namespace
}  // namespace ringside
