#include "shape/json.h"

#include <gmock/gmock.h>
#include <ringside/state.h>

#include <map>

namespace ringside::shape {
namespace {

enum class Hat : std::uint8_t { cap, crown };

struct Locker {
    std::uint8_t level = 2;
    std::string motto = "é";
    std::map<Hat, std::int64_t> hats{{Hat::crown, -1}};
    std::map<std::pair<int, int>, bool> visited{{{1, 2}, true}};
    std::vector<float> speeds{0.5F};
    std::optional<SeatSet> friends = SeatSet{3};
    std::variant<int, std::string> last = "x";
};

class LockerAsJson : public testing::Test {
protected:
    Locker set(std::string_view path, const char* value) {
        return from_bytes<Locker>(set_field(shape, to_bytes(Locker{}), path, Json::parse(value)).bytes);
    }

    const Shape shape{description_of<Locker>()};
};

TEST_F(LockerAsJson, ShowsEveryFieldByName) {
    EXPECT_EQ(to_json(shape, to_bytes(Locker{})).dump(),
              R"({"level":2,"motto":"é","hats":{"crown":-1},"visited":[[{"0":1,"1":2},true]],"speeds":[0.5],)"
              R"("friends":[3],"last":{"choice":1,"value":"x"}})");
}

TEST_F(LockerAsJson, SetsAFieldAnElementOrANewEntry) {
    EXPECT_EQ(set("level", "255").level, 255);
    EXPECT_EQ(set("speeds.0", "2").speeds.at(0), 2);
    EXPECT_EQ(set("hats.cap", "7").hats, (std::map<Hat, std::int64_t>{{Hat::cap, 7}, {Hat::crown, -1}}));
    EXPECT_FALSE(set("friends", "null").friends);
}

TEST_F(LockerAsJson, RefusesWhatDoesNotFit) {
    for (const auto& [path, value] : {std::pair{"level", "256"},
                                      {"level", "-1"},
                                      {"level", "1.5"},
                                      {"level", R"("2")"},
                                      {"levle", "1"},
                                      {"speeds.1", "1"},
                                      {"hats.fez", "1"},
                                      {"level.x", "1"}})
        EXPECT_THROW(set(path, value), Unreadable) << path << ' ' << value;
}

}  // namespace
}  // namespace ringside::shape
