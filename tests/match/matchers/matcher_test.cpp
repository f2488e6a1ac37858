#include "match/matchers/lobby.h"

namespace ringside::test {
namespace {

using Numbers = std::vector<int>;

Mode two_teams_of(int size) {
    return {.kind = "team", .room_size = static_cast<std::uint16_t>(2 * size), .teams = 2};
}

TEST(Kinds, EachMatcherKnowsItsName) {
    for (const char* kind : {"novice", "free", "survival", "team"}) {
        EXPECT_EQ(Lobby{{.kind = kind}}.matcher->type(), kind);
    }
}

TEST(NoviceMatcher, OpensARoomForEachTicket) {
    Lobby lobby{{.kind = "novice"}};
    EXPECT_EQ(lobby.place(), 0);
    EXPECT_EQ(lobby.place(2), 1);
}

TEST(FreeMatcher, TakesTheFullestRoomThatFits) {
    Lobby lobby{{.room_size = 256}};
    for (const int free_seats : {200, 2, 4}) lobby.add_room(free_seats);
    EXPECT_EQ(lobby.place(3), 2);
    EXPECT_EQ(lobby.place(), 2);
    EXPECT_EQ(lobby.place(2), 1);
    EXPECT_EQ(lobby.place(), 0);
}

TEST(FreeMatcher, PrefersItsOwnBandToAFullerRoom) {
    Lobby lobby{{}};
    lobby.add_room(1, 1050);
    const int own = lobby.add_room(9, 950);
    EXPECT_EQ(lobby.place(1, 1049), own);
}

TEST(FreeMatcher, ReachesFurtherAfterWaiting) {
    Lobby lobby{{}};
    lobby.add_room(9, 1000);
    EXPECT_EQ(lobby.place(1, 1100), 0);
    EXPECT_EQ(lobby.place(1, 1200, 5s), 0);
    EXPECT_EQ(lobby.place(1, 1200, 4999ms), 1);
}

TEST(FreeMatcher, FollowsARoomWhoseRatingDrifts) {
    Lobby lobby{{}};
    lobby.describe(lobby.place(), 5, 2000);
    EXPECT_EQ(lobby.place(1, 2000), 0);
    EXPECT_EQ(lobby.place(1, 1000), 1);
}

TEST(FreeMatcher, ForgetsRoomsThatAreGonePastTheCutOffOrCleared) {
    Lobby lobby{{}};
    lobby.describe(lobby.place(), 0);
    EXPECT_EQ(lobby.place(), 1);
    lobby.pass(lobby.mode.join_until);
    EXPECT_EQ(lobby.place(), 2);
    lobby.matcher->clear();
    EXPECT_EQ(lobby.place(), 3);
}

TEST(SurvivalMatcher, OffersAFreedSeatToAnyRatingAtAnyAge) {
    Lobby lobby{{.kind = "survival", .room_size = 2}};
    EXPECT_EQ(lobby.place(2), 0);
    lobby.pass(24h);
    lobby.describe(0, 1);
    EXPECT_EQ(lobby.place(1, 9000), 0);
    EXPECT_EQ(lobby.place(), 1);
}

TEST(TeamMatcher, OpensWhenFullWithBalancedTeams) {
    Lobby lobby{two_teams_of(2)};
    for (const int rating : {1040, 960, 1030}) EXPECT_EQ(lobby.place(1, rating), Lobby::waits);
    EXPECT_EQ(lobby.place(1, 970), 0);
    EXPECT_EQ(lobby.team_ratings(0), (Numbers{2000, 2000}));
}

TEST(TeamMatcher, NeverSplitsAParty) {
    Lobby lobby{two_teams_of(3)};
    lobby.queue(2);
    lobby.queue(2);
    const TicketId third = lobby.queue(2);
    EXPECT_EQ(lobby.place(), Lobby::waits);
    EXPECT_EQ(lobby.place(), 0);
    EXPECT_EQ(lobby.waiting, std::set{third});
}

TEST(TeamMatcher, LeavesOutACancelledTicket) {
    Lobby lobby{two_teams_of(1)};
    lobby.cancel(lobby.queue());
    EXPECT_EQ(lobby.place(), Lobby::waits);
    EXPECT_EQ(lobby.place(), 0);
}

TEST(TeamMatcher, AnOldTicketReachesNewOnes) {
    Lobby lobby{two_teams_of(1)};
    lobby.queue(1, 1000);
    lobby.pass(9900ms);
    const TicketId fresh = lobby.queue(1, 1200);
    lobby.pass(99ms);
    EXPECT_EQ(lobby.fate(fresh), Lobby::waits);
    lobby.pass(1ms);
    EXPECT_EQ(lobby.fate(fresh), 0);
}

TEST(TeamMatcher, ATicketDoesNotLendItsReachToAMatchWithoutIt) {
    Lobby lobby{two_teams_of(4)};
    lobby.queue(3, 1000, 1min);
    lobby.queue(4, 900);
    lobby.queue(4, 1100);
    lobby.pass(100ms);
    EXPECT_TRUE(lobby.rooms.empty());
    lobby.pass(10s);
    EXPECT_EQ(lobby.waiting, std::set{TicketId{0}});
}

TEST(TeamMatcher, ATicketThatComesBackKeepsItsPlaceAmongManyUnpackableParties) {
    Lobby lobby{two_teams_of(3)};
    for (int party = 0; party < 20'000; ++party) lobby.queue(2);
    const TicketId oldest = lobby.queue(2, 1000, 1s);
    lobby.pass(100ms);
    EXPECT_TRUE(lobby.rooms.empty());
    lobby.queue();
    lobby.queue();
    EXPECT_EQ(lobby.fate(oldest), 0);
}

TEST(TeamMatcher, LeavesSeatsToBotsAfterTheirDelay) {
    Lobby lobby{two_teams_of(5)};
    lobby.mode.bot_fill = 6s;
    lobby.queue(1, 1000, 1ms);
    for (const int rating : {1000, 1100, 900}) lobby.queue(1, rating);
    lobby.pass(5900ms);
    const TicketId distant = lobby.queue(1, 1200);
    EXPECT_TRUE(lobby.rooms.empty());
    lobby.pass(100ms);
    EXPECT_EQ(lobby.team_sizes(0), (Numbers{2, 2}));
    EXPECT_EQ(lobby.waiting, std::set{distant});
}

TEST(TeamMatcher, StopsATickWhenThereIsNoCapacity) {
    Lobby lobby{two_teams_of(1)};
    for (const int rating : {1000, 1100, 2000, 2100}) lobby.queue(1, rating);
    lobby.has_capacity = false;
    lobby.pass(5s);
    EXPECT_EQ(lobby.waiting.size(), 2U);
    lobby.has_capacity = true;
    lobby.pass(100ms);
    EXPECT_TRUE(lobby.waiting.empty());
}

TEST(TeamMatcher, FillsTheLargestRoom) {
    Lobby lobby{{.kind = "team", .room_size = 256, .teams = 64}};
    for (int party = 0; party < 100; ++party) lobby.queue(3);
    for (int single = 0; single < 64; ++single) lobby.queue();
    EXPECT_EQ(lobby.team_sizes(0), Numbers(64, 4));
}

TEST(PrivateMatcher, FillsOneRoomWhateverTheRatings) {
    Lobby lobby{{.room_size = 4}, true};
    EXPECT_EQ(lobby.place(2, 0), 0);
    EXPECT_EQ(lobby.place(3), Lobby::refused);
    EXPECT_EQ(lobby.place(1, 9000), 0);
    lobby.pass(lobby.mode.join_until);
    EXPECT_EQ(lobby.place(), Lobby::refused);
}

TEST(PrivateMatcher, WaitsForTeamsAndRefusesAPartyThatCannotFit) {
    Lobby lobby{two_teams_of(3), true};
    lobby.cancel(lobby.queue(3));
    lobby.queue(2, 100);
    lobby.queue(2, 200);
    EXPECT_EQ(lobby.place(2), Lobby::refused);
    EXPECT_EQ(lobby.place(1, 100), Lobby::waits);
    lobby.pass(1min);
    EXPECT_EQ(lobby.place(1, 300), 0);
    EXPECT_EQ(lobby.team_ratings(0), (Numbers{500, 500}));
    EXPECT_EQ(lobby.place(), Lobby::refused);
}

TEST(PrivateMatcher, LeavesSeatsToBotsAfterTheirDelay) {
    Lobby lobby{two_teams_of(3), true};
    lobby.mode.bot_fill = 6s;
    lobby.queue(2);
    lobby.queue();
    lobby.pass(5900ms);
    EXPECT_TRUE(lobby.rooms.empty());
    lobby.pass(100ms);
    EXPECT_EQ(lobby.team_sizes(0), (Numbers{2, 1}));
}

TEST(PrivateMatcher, OpensNoSecondRoomAfterARestart) {
    Lobby lobby{{}, true};
    lobby.add_room(0);
    EXPECT_EQ(lobby.place(), Lobby::refused);
    lobby.describe(0, 1);
    EXPECT_EQ(lobby.place(), 0);
}

TEST(PrivateMatcher, TriesAgainWhenThereWasNoCapacity) {
    Lobby lobby{{}, true};
    lobby.has_capacity = false;
    EXPECT_EQ(lobby.place(), Lobby::turned_back);
    lobby.has_capacity = true;
    EXPECT_EQ(lobby.place(), 0);
}

}  // namespace
}  // namespace ringside::test
