// Movement and sight, as the server has them and as its clients work them out.
#include <gmock/gmock.h>
#include <ringside/testing.h>

#include <random>

#include "world/paths/noise_map.h"

namespace ringside {
namespace {

using namespace std::chrono_literals;
using Millis = std::chrono::milliseconds;

struct Nothing {};
struct Idle final : GameOf<Nothing> {};

GameType idle_on(std::string_view map, std::uint32_t cells_per_tile = 1) {
    return Catalog{}.add_game<Idle>("idle").with_map(map, cells_per_tile);
}

template <class Change>
std::vector<Change> take(TestRoom::Client& client) {
    std::vector<Change> changes;
    for (const auto& change : std::exchange(client.sightings, {})) {
        if (const auto* wanted = std::get_if<Change>(&change)) changes.push_back(*wanted);
    }
    return changes;
}

/// Ann and Bob on an open field, ten cells apart.
struct Field : testing::Test {
    Field() {
        world.place(ann, {100, 100});
        world.place(bob, {100, 110});
        for (const Seat seat : {ann, bob}) match.client(seat).sightings.clear();
    }

    std::string map = test::noise_map(200);
    TestRoom match{idle_on(map)};
    Seat ann = match.join();
    Seat bob = match.join();
    World& world = match.room().world();
};

TEST_F(Field, AWalkerArrivesWhenPromisedAndViewersHearOfItOnce) {
    match.move(ann, {121, 100});
    match.pass(1300ms);
    EXPECT_EQ(world.cell_of(ann), (Cell{120, 100}));
    match.move(ann, {121, 100});
    match.pass(100ms);
    EXPECT_EQ(world.cell_of(ann), (Cell{121, 100}));

    const auto moves = take<event::Moved>(match.client(bob));
    ASSERT_EQ(moves.size(), 1);
    EXPECT_EQ(moves[0].stop, (Cell{121, 100}));
    EXPECT_EQ(moves[0].arrives_at, 1313ms);
}

TEST_F(Field, SlowingKeepsTheTargetAndAnInterruptionSendsTheCellAndTime) {
    match.move(ann, {132, 100});
    match.pass(1s);
    world.set_speed(ann, 4);
    match.pass(1s);
    world.stop(ann);
    match.pass(1s);

    const auto moves = take<event::Moved>(match.client(bob));
    ASSERT_EQ(moves.size(), 3);
    EXPECT_EQ(std::pair(moves[1].stop, moves[1].arrives_at), std::pair(Cell{132, 100}, 5000ms));
    EXPECT_EQ(std::pair(moves[2].stop, moves[2].arrives_at), std::pair(Cell{120, 100}, 2000ms));
    EXPECT_EQ(world.cell_of(ann), (Cell{120, 100}));
}

TEST_F(Field, SteeringEveryTickIsNeitherSlowerNorFaster) {
    for (std::uint16_t tick = 0; tick < 50; ++tick) {
        match.move(ann, {static_cast<std::uint16_t>(190 + tick % 2), 100});
        match.pass(100ms);
    }
    EXPECT_THAT(world.cell_of(ann).x, testing::AnyOf(179, 180));
}

TEST_F(Field, AFloodOfMovesCostsTwoSearchesAndEndsAtTheLast) {
    for (std::uint16_t x = 110; x <= 130; ++x) match.move(ann, {x, 100});
    match.pass(3s);
    EXPECT_EQ(take<event::Moved>(match.client(bob)).size(), 2);
    EXPECT_EQ(world.cell_of(ann), (Cell{130, 100}));
}

TEST_F(Field, ABadMoveHurtsOnlyItsSender) {
    match.move(ann, {200, 5});
    match.input(ann, {first_reserved_type, {}});
    match.input(ann, {UINT16_MAX, {}});
    EXPECT_THAT(match.client(ann).errors,
                testing::ElementsAre("the target is off the map", "a move has 4 bytes",
                                     "that type of input is reserved"));
    EXPECT_TRUE(match.client(bob).errors.empty());
    EXPECT_TRUE(match.client(bob).sightings.empty());

    match.move(ann, {199, 199});
    EXPECT_EQ(take<event::Moved>(match.client(bob)).at(0).stop, (Cell{198, 198}));
}

TEST_F(Field, SightEndsFurtherOutThanItBeginsInEveryDirection) {
    world.place(bob, {100, 100});
    for (const int across : {-1, 0, 1}) {
        for (const int down : {-1, 0, 1}) {
            const auto sees_after = [&](int cells) {
                const int step = across != 0 && down != 0 ? cells * 707 / 1000 : cells;
                match.move(ann, {static_cast<std::uint16_t>(100 + across * step),
                                 static_cast<std::uint16_t>(100 + down * step)});
                match.pass(4s);
                return match.client(bob).world->find(match.client(ann).player) != nullptr;
            };
            if (across == 0 && down == 0) continue;
            const std::array seen{sees_after(0), sees_after(44), sees_after(47), sees_after(42),
                                  sees_after(39)};
            EXPECT_THAT(seen, testing::ElementsAre(true, true, false, false, true)) << across << ',' << down;
        }
    }
}

TEST_F(Field, AClientIsToldNothingOfWhatItCannotSee) {
    world.place(ann, {0, 0});
    EXPECT_EQ(match.client(bob).sightings.size(), 1);
    EXPECT_EQ(take<event::Disappeared>(match.client(bob)).size(), 1);
    match.move(ann, {10, 10});
    world.remove_thing(world.add_thing(1, {5, 5}));
    match.room().send_in_sight(ann, {1, {}});
    match.pass(2s);
    match.leave(ann);
    EXPECT_TRUE(match.client(bob).sightings.empty());
    EXPECT_TRUE(match.client(bob).messages.empty());
    EXPECT_EQ(match.client(ann).messages.size(), 1);
}

TEST(World, SearchesPastTheBudgetWaitAndThenStartUnlessTheyWereStopped) {
    constexpr Seat last = 63;
    const std::string map = test::noise_map(600, 4);
    TestRoom match{idle_on(map, 2), {.room_size = last + 1}};
    for (Seat seat = 0; seat <= last; ++seat) match.join();
    World& world = match.room().world();
    const SeatSet players = match.room().players();
    const Cell start = world.cell_of(0);
    for (const Seat seat : players) world.place(seat, start);

    std::mt19937 random{1};
    for (const Seat seat : players) world.walk(seat, random_cell_near({600, 600}, 590, 1200, 1200, random()));
    EXPECT_EQ(world.walking(), players);
    world.stop(last);
    match.pass(500ms);
    for (const Seat seat : players) EXPECT_EQ(world.cell_of(seat) == start, seat == last) << seat;
}

TEST(World, APlayerWalksAcrossAHugeMapLegByLeg) {
    const std::string map = test::noise_map(1024, 8);
    TestRoom match{idle_on(map, 64), {.duration = 1h, .world = {.speed = max_speed}}};
    const Seat ann = match.join();
    World& world = match.room().world();
    const Cell start = world.map().nearest_reachable(world.cell_of(ann), {0, 0});
    world.place(ann, start);
    match.move(ann, {65'535, 65'535});
    for (int tick = 0; tick < 1000 && !world.walking().empty(); ++tick) {
        match.pass(100ms);
        ASSERT_EQ(match.client(ann)
                      .world->position(match.client(ann).player, match.room().now())
                      .value_or(Position{})
                      .cell,
                  world.cell_of(ann));
    }
    EXPECT_EQ(world.cell_of(ann), world.map().nearest_reachable(start, {65'535, 65'535}));
}

/// Each client has exactly the players and things that the server says it sees, each on the server's cell.
void expect_views_agree(TestRoom& match, const SeatSet& connected) {
    Room& room = match.room();
    for (const Seat viewer : connected) {
        const WorldView& view = *match.client(viewer).world;
        ASSERT_EQ(view.players().size(), room.world().viewers(viewer).size());
        for (const Seat seen : room.world().viewers(viewer)) {
            const std::optional<Position> predicted = view.position(room.player(seen).id, room.now());
            ASSERT_TRUE(predicted && predicted->cell == room.world().cell_of(seen))
                << viewer << " sees " << seen;
            ASSERT_TRUE(room.world().map().fits(room.world().cell_of(seen)));
        }
        for (const Thing& thing : room.world().things()) {
            const bool is_seen = std::ranges::count(view.things(), thing.id, &Thing::id) == 1;
            ASSERT_TRUE(is_within(thing.cell, room.world().cell_of(viewer), is_seen ? 18 : 16) == is_seen);
        }
    }
}

void expect_alternation(const TestRoom::Client& client) {
    std::map<PlayerId, bool> is_seen{{client.player, true}};
    for (const auto& change : client.sightings) {
        if (const auto* seen = std::get_if<event::Appeared>(&change)) {
            ASSERT_FALSE(std::exchange(is_seen[seen->player], true));
        }
        if (const auto* gone = std::get_if<event::Disappeared>(&change)) {
            ASSERT_TRUE(std::exchange(is_seen[gone->player], false));
        }
        if (const auto* moved = std::get_if<event::Moved>(&change)) {
            ASSERT_TRUE(is_seen[moved->player]);
        }
    }
}

class WorldProperty : public testing::TestWithParam<unsigned> {};

TEST_P(WorldProperty, EveryClientPredictsTheServersCellAtEveryTickAcrossTheClocksWrap) {
    std::mt19937 random{GetParam()};
    const std::string map = test::noise_map(32, 5 + GetParam());
    const Millis age = Millis{std::int64_t{1} << (31 + GetParam() % 2)} - 20s;
    TestRoom match{idle_on(map, 2), {.rules = {.endless = true}, .world = {.sight = 16}}, GetParam(), age};
    SeatSet connected;
    for (int player = 0; player < 8; ++player) connected.insert(match.join());
    const auto any_cell = [&] {
        return Cell{static_cast<std::uint16_t>(random() % 64), static_cast<std::uint16_t>(random() % 64)};
    };

    for (int tick = 0; tick < 400 && !HasFatalFailure(); ++tick) {
        World& world = match.room().world();
        const auto seat = static_cast<Seat>(random() % 8);
        switch (random() % 12) {
            case 0: world.stop(seat); break;
            case 1: world.place(seat, world.map().nearest_reachable(world.cell_of(seat), any_cell())); break;
            case 2: world.add_thing(1, any_cell()); break;
            case 3: match.reload(); break;
            case 4:
                if (connected.contains(seat)) {
                    match.drop(seat);
                } else {
                    match.come_back(seat);
                }
                connected.toggle(seat);
                break;
            case 5:
            case 6: world.set_speed(seat, static_cast<unsigned>(1 + random() % 40)); break;
            default: connected.contains(seat) ? match.move(seat, any_cell()) : world.walk(seat, any_cell());
        }
        match.pass(100ms);
        expect_views_agree(match, connected);
    }
    for (const Seat seat : match.room().players()) expect_alternation(match.client(seat));
}

INSTANTIATE_TEST_SUITE_P(Seeds, WorldProperty, testing::Range(0U, 8U));

}  // namespace
}  // namespace ringside
