// One tick of many rooms whose players all walk, on one core.
//
// The time covers movement, sight, the game's own tick, and encoding and copying every message. Players who
// have arrived get a new target between ticks; `move` times such inputs, with their searches. `checkpoint`
// saves each room into its journal, and `journal_input` appends to each in turn, so both meet cold memory as
// a host does.
#include <benchmark/benchmark.h>

#include <random>

#include "room/journal/journal.h"
#include "room/replay/still_runtime.h"
#include "testing/seating.h"

namespace ringside::bench {
namespace {

class Rooms {
public:
    Rooms(std::int64_t count, std::int64_t size, std::int64_t pickups) {
        const Mode mode{.room_size = static_cast<std::uint16_t>(size),
                        .duration = 24h,
                        .settings = {{"pickups", pickups}, {"coins_per_point", 1}}};
        maps_ = MapCache::load({.modes = {{mode.name, mode}}}, catalog_);
        for (; count > 0; --count) {
            RoomState state{
                .mode = mode, .map = maps_.of_mode(mode.name), .enter_timeout = 1s, .random = random_()};
            LiveRoom& room = *rooms_.emplace_back(
                std::make_unique<LiveRoom>(context_, 0, std::move(state), catalog_.games.at(mode.game)));
            for (std::uint32_t player = 1; player <= size; ++player)
                testing::seat_player(room, {PlayerId{player}}, ConnectionId{player});
        }
        for (int warm_up = 0; warm_up < 50; ++warm_up) {
            keep_walking();
            tick();
        }
    }

    /// Returns how many moves it gave.
    std::int64_t keep_walking() {
        std::int64_t moves = 0;
        for (const auto& room : rooms_) {
            const World& world = room->as_room().world();
            for (const Seat seat : room->state().connected - world.walking()) {
                testing::give_move(*room, seat,
                                   {static_cast<std::uint16_t>(random_() % world.map().width()),
                                    static_cast<std::uint16_t>(random_() % world.map().height())});
                ++moves;
            }
            room->output().flush();
        }
        return moves;
    }

    void tick() {
        for (const auto& room : rooms_) {
            room->tick();
            room->output().flush();
        }
    }

    /// Returns the bytes of all.
    std::size_t checkpoint() {
        std::size_t bytes = 0;
        for (std::size_t index = 0; index < rooms_.size(); ++index) {
            if (index == journals_.size()) journals_.emplace_back(memory_, RoomId{index + 1}, runtime_.now());
            saved_.clear();
            rooms_[index]->save(saved_);
            journals_[index].checkpoint(saved_, 0, true);
            bytes += saved_.size();
        }
        return bytes;
    }

    /// False when it is time for a checkpoint.
    bool journal_input(Bytes payload) {
        for (Journal& journal : journals_)
            journal.append(EventKind::input, 0, object_bytes(InputStub{}), payload);
        return !journals_.front().is_filling();
    }

    [[nodiscard]] double others_in_sight() const {
        double seen = 0;
        double players = 0;
        for (const auto& room : rooms_) {
            for (const Seat seat : room->state().connected) {
                seen += static_cast<double>(room->as_room().world().viewers(seat).size() - 1);
                ++players;
            }
        }
        return seen / players;
    }

private:
    Catalog catalog_ = standard_catalog();
    MapCache maps_;
    StillRuntime runtime_;
    RoomContext context_{runtime_, maps_};
    std::mt19937 random_{1};  // NOLINT(cert-msc51-cpp): every run does the same work.
    std::vector<std::unique_ptr<LiveRoom>> rooms_;
    HeapRoomMemory memory_;
    std::vector<Journal> journals_;
    Buffer saved_;
};

void tick(benchmark::State& state) {
    Rooms rooms{state.range(0), state.range(1), state.range(2)};
    while (state.KeepRunning()) {
        state.PauseTiming();
        rooms.keep_walking();
        state.ResumeTiming();
        rooms.tick();
    }
    state.counters["others_in_sight"] = rooms.others_in_sight();
}

void move(benchmark::State& state) {
    Rooms rooms{2500, 20, 20};
    std::int64_t moves = 0;
    while (state.KeepRunning()) {
        moves += rooms.keep_walking();
        state.PauseTiming();
        rooms.tick();
        state.ResumeTiming();
    }
    state.SetItemsProcessed(moves);
}

void checkpoint(benchmark::State& state) {
    const std::int64_t count = state.range(0);
    Rooms rooms{count, state.range(1), 20};
    state.counters["bytes"] = static_cast<double>(rooms.checkpoint()) / static_cast<double>(count);
    while (state.KeepRunningBatch(count)) rooms.checkpoint();
}

void journal_input(benchmark::State& state) {
    const std::int64_t count = state.range(0);
    Rooms rooms{count, 20, 20};
    rooms.checkpoint();
    const Buffer payload(16);
    while (state.KeepRunningBatch(count)) {
        if (rooms.journal_input(payload)) continue;
        state.PauseTiming();
        rooms.checkpoint();
        state.ResumeTiming();
    }
}

BENCHMARK(checkpoint)
    ->ArgNames({"rooms", "players"})
    ->Args({2500, 20})
    ->Args({25, 200})
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(journal_input)->ArgName("rooms")->Arg(100)->Arg(2500);
BENCHMARK(tick)
    ->ArgNames({"rooms", "players", "pickups"})
    ->Args({2500, 20, 0})
    ->Args({2500, 20, 20})
    ->Args({250, 20, 20})
    ->Args({25, 200, 20})
    ->Unit(benchmark::kMillisecond);
BENCHMARK(move)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace ringside::bench

BENCHMARK_MAIN();
