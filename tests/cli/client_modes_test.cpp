#include "support/play.h"

namespace ringside::test {
namespace {

TEST(ClientCommand, ListsTheModesAndQueuesOnlyAtTheListedFee) {
    const TestHost host{host_with_mode("room_size = 2")};
    TestClient ann{host};
    const int coins = ann.login("ann")["coins"];

    ann.send({{"op", "modes"}});
    const Json modes = ann.expect("modes")["modes"];
    const auto game =
        std::find_if(modes.begin(), modes.end(), [](const Json& mode) { return mode["name"] == "game"; });
    ASSERT_NE(game, modes.end());
    EXPECT_EQ((*game)["fee"], 10);
    EXPECT_EQ((*game)["room_size"], 2);

    ann.send({{"op", "queue"}, {"mode", "game"}, {"fee", 0}});
    ann.expect("error", {{"code", "fee_changed"}});
    ann.send({{"op", "queue"}, {"mode", "game"}, {"fee", 10}});
    EXPECT_EQ(ann.expect("queued")["coins"], coins - 10);
}

}  // namespace
}  // namespace ringside::test
