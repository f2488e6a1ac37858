#include <gtest/gtest.h>

#include "world/room_world.h"

namespace ringside {
namespace {

class SightOfTwo : public ::testing::Test, public SightSink {
protected:
    using Changes = std::vector<wire::Change>;

    void show(const SeatSet& audience, Message message) override {
        if (audience.contains(0)) seen_.push_back(read_object<wire::Sighting>(message.payload).change());
    }
    /// Returns what seat 0, which stands at the origin, is told.
    Changes move_other_to(std::uint16_t x) {
        state_.bodies[1].cell = {x, 0};
        sight_.refresh({1});
        return std::exchange(seen_, {});
    }

    WorldState state_{.bodies = {{.viewers = {0}}, {.viewers = {1}}}, .present = {0, 1}};
    Sight sight_{state_, 16, *this};
    Changes seen_;
};

TEST_F(SightOfTwo, BeginsAtTheRangeAndEndsAnEighthFurther) {
    EXPECT_EQ(move_other_to(17), Changes{});
    EXPECT_EQ(move_other_to(16), Changes{wire::Change::appeared});
    EXPECT_EQ(move_other_to(18), Changes{});
    EXPECT_EQ(move_other_to(19), Changes{wire::Change::disappeared});
}

TEST_F(SightOfTwo, APlayerWhoLeavesDisappears) {
    move_other_to(1);
    sight_.hide(1);
    EXPECT_EQ(seen_, Changes{wire::Change::disappeared});
    EXPECT_EQ(state_.bodies[0].viewers, SeatSet{0});
}

}  // namespace
}  // namespace ringside
