#include "gate/connection_table.h"

#include <gtest/gtest.h>

namespace ringside {
namespace {

constexpr TimePoint start{1h};

TEST(ConnectionTable, AReplyToAClosedConnectionDoesNotReachTheSlotsNextOwner) {
    SlotCounters counters{};
    ConnectionTable table{5, 1, counters};
    Connection& first = *table.open(start);
    const ConnectionId stale = first.id;
    table.release(first, start);

    EXPECT_EQ(table.open(start + 999ms), nullptr);
    const Connection* next = table.open(start + 1s);
    ASSERT_NE(next, nullptr);
    EXPECT_EQ(slot_of(next->id), slot_of(stale));
    EXPECT_EQ(gate_of(next->id), 5);
    EXPECT_EQ(table.find(stale), nullptr);
    EXPECT_EQ(table.find(next->id), next);
}

TEST(ConnectionTable, ARestartedGateRepeatsNoId) {
    SlotCounters counters{};
    const ConnectionId before = ConnectionTable{0, 8, counters}.open(start)->id;
    ConnectionTable restarted{0, 8, counters};
    restarted.open(start);
    EXPECT_EQ(restarted.find(before), nullptr);
}

TEST(ConnectionTable, HoldsEverySlotButZeroAndReusesThemInOrder) {
    SlotCounters counters{};
    ConnectionTable table{7, SIZE_MAX, counters};
    while (table.open(start) != nullptr) {
    }
    EXPECT_EQ(table.size(), 16'383);
    EXPECT_EQ(table.find(ConnectionId::none), nullptr);
    for (const std::size_t slot : {9, 3, 6}) table.release(table.slots()[slot - 1], start);
    for (const std::size_t slot : {9, 3, 6}) EXPECT_EQ(slot_of(table.open(start + 1s)->id), slot);
}

}  // namespace
}  // namespace ringside
