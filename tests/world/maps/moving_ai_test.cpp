#include "world/maps/picture.h"
#include "world/maps/scenario.h"

namespace ringside::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::string map_of(const std::string& rows) { return "type octile\nheight 2\nwidth 4\nmap\n" + rows; }

TEST(MovingAi, GroundIsOpenAndAllElseIsAWall) { EXPECT_EQ(picture_of(map_of(".GS.\n@OTW\n")), "..../####"); }

TEST(MovingAi, LineEndsMarksBlankLinesAndCaseChangeNothing) {
    EXPECT_EQ(picture_of("\xEF\xBB\xBF\r\nType Octile\r\nWIDTH\t2 \r\nheight 2\r\nMap\r\n.t \r\n\r\n@g"),
              ".#/#.");
    EXPECT_EQ(picture_of("type octile\rheight 1\rwidth 2\rmap\r.@\r"), ".#");
}

TEST(MovingAi, AFaultyMapIsRefusedWithTheReason) {
    EXPECT_THAT(refusal_of(map_of("....\n..")), HasSubstr("truncated: it has 1 whole rows of 2"));
    EXPECT_THAT(refusal_of(map_of("...\n....\n")), HasSubstr("line 5 has 3 tiles"));
    EXPECT_THAT(refusal_of(map_of("....\n..x.\n")), HasSubstr("line 6: \"x\" is no terrain"));
    EXPECT_THAT(refusal_of(map_of("....\n....\n....\n")), HasSubstr("line 7 is a row beyond"));
    EXPECT_THAT(refusal_of("type octile\nheight 2\nmap\n"), HasSubstr("no width"));
    EXPECT_THAT(refusal_of("GIF89a"), HasSubstr("not a Moving AI .map"));
    EXPECT_THAT(refusal_of(" \n"), HasSubstr("empty"));
}

TEST(MovingAi, ASizeBeyondALimitIsRefusedBeforeAnyRowIsRead) {
    EXPECT_THAT(refusal_of("height 4097\nwidth 4096\nmap\n"), HasSubstr("too large"));
    EXPECT_THAT(refusal_of("height 4294967297\nwidth 4294967297\nmap\n"), HasSubstr("too large"));
    EXPECT_EQ(parse_map(map_of("....\n....\n"), {.cells_per_tile = 16'384}).cells_per_tile, 16'384U);
    EXPECT_THAT(refusal_of(map_of("....\n....\n"), {.cells_per_tile = 16'385}), HasSubstr("too large"));
    EXPECT_THAT(refusal_of(map_of("....\n....\n"), {.cells_per_tile = 0}), HasSubstr("at least 1"));
}

TEST(MapFile, AFailureNamesTheFile) {
    EXPECT_THAT([] { read_map("absent.map", {}); },
                ThrowsMessage<Failure>(HasSubstr("absent.map: cannot read")));
}

TEST(Scenario, TabsAndSpacesGiveTheSameQuery) {
    for (const char* text : {"version 1\n0\ta.map\t9\t9\t1\t2\t3\t4\t2.83\n",
                             "\xEF\xBB\xBFVersion 1.0\r\n\r\n0 my maps/a.map 9 9 1 2 3 4 2.83 \r\n"}) {
        const std::vector<Query> queries = parse_scenario(text);
        ASSERT_EQ(queries.size(), 1U);
        EXPECT_EQ(queries[0].from, (Cell{1, 2}));
        EXPECT_EQ(queries[0].to, (Cell{3, 4}));
        EXPECT_EQ(queries[0].length, 2.83);
    }
}

TEST(Scenario, AMissingColumnOrAnImpossibleCellIsRefusedWithItsLine) {
    for (const char* query : {"0 a.map 9 9 1 2 3 4", "0 a.map 9 9 1 2 65536 4 5", "0 a.map 9 9 -1 2 3 4 5"}) {
        EXPECT_THAT([&] { parse_scenario(std::string{"version 1\n\n"} + query); },
                    ThrowsMessage<Failure>(HasSubstr("line 3")));
    }
}

}  // namespace
}  // namespace ringside::test
