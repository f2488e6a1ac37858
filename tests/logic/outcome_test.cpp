// What logic keeps for a player who does not listen, or while Redis does not answer.
#include <ringside/limits.h>
#include "support/play.h"

namespace ringside::test {
namespace {

TEST(Outcomes, AreToldInOrderAtEachLoginUntilTheyAreSeen) {
    const TestHost host{host_with_mode(R"(kind = "team", room_size = 2)")};
    {
        RawClient hasty{host};
        hasty.log_in("ann");
        hasty.send(wire::QueueT{.mode = "game"}, 2);
        hasty.send(wire::CancelT{}, 3);
        hasty.send(wire::QueueT{.mode = "game"}, 4);
        hasty.send(wire::CancelT{}, 5);
        hasty.send(wire::QueueT{.mode = "game"}, 6);
        while (hasty.expect<wire::QueuedT>().ticket != 3) {
        }
    }
    RawClient back{host};
    EXPECT_EQ(back.log_in("ann").open_ticket, 3);
    EXPECT_EQ(back.expect<wire::RefundedT>().ticket, 1);
    const auto second = back.expect<wire::RefundedT>();
    EXPECT_EQ(std::tuple(second.ticket, second.coins), std::tuple(2, 1000));
    EXPECT_EQ(back.expect<wire::ProfileT>().coins, 990);
    back.send(wire::OutcomeSeenT{.ticket = 1});
    back.send(wire::CancelT{}, 2);
    back.expect<wire::RefundedT>();

    RawClient again{host};
    again.log_in("ann");
    EXPECT_EQ(again.expect<wire::RefundedT>().ticket, 2);
    EXPECT_EQ(again.expect<wire::RefundedT>().ticket, 3);
}

TEST(WaitingRequests, OnlyTwoOfTheLargestAreKeptWhileRedisStalls) {
    TestHost host;
    RawClient ann{host};
    ann.log_in("ann");
    const Address redis = Address::of(Role::redis, 0);
    host.freeze(redis);
    ann.send(wire::SetNameT{.name = "Ann"}, 2);
    for (std::uint32_t request = 3; request <= 5; ++request)
        ann.send(wire::JoinPartyT{.code = std::string(max_input_bytes, 'x')}, request);
    // The third is refused at once, and the others when they are looked at.
    EXPECT_EQ(ann.expect<wire::ErrorT>().code, wire::ErrorCode::try_again);
    EXPECT_EQ(ann.last_request(), 5);
    host.thaw(redis);
}

}  // namespace
}  // namespace ringside::test
