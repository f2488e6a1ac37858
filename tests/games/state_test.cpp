#include <gtest/gtest.h>
#include <ringside/game.h>

#include <deque>
#include <set>

namespace ringside {
namespace {

struct Card {
    std::uint8_t suit = 0;
    std::int64_t value = 0;

    auto operator<=>(const Card&) const = default;
};

struct Everything {
    enum class Phase : std::uint8_t { deal, play } phase = Phase::deal;
    std::string name;
    std::vector<Card> hand;
    std::array<Card, 2> table{};
    std::vector<bool> flags;
    std::deque<float> speeds;
    std::map<std::string, std::set<int>> tags;
    std::optional<Card> trump;
    std::optional<int> absent = 7;
    std::variant<int, std::string, Card> last;
    std::pair<SeatSet, std::chrono::milliseconds> turn;

    bool operator==(const Everything&) const = default;
};

const Everything sample{Everything::Phase::play,
                        "é",
                        {{1, 2}, {3, -4}},
                        {{{5, 6}, {7, 8}}},
                        {true, false, true},
                        {0.5F},
                        {{"a", {1, 2}}, {"b", {}}},
                        Card{9, 10},
                        std::nullopt,
                        Card{11, 12},
                        {{3, 200}, std::chrono::seconds{4}}};

TEST(State, EveryKindOfPlainDataComesBackEqual) {
    EXPECT_EQ(from_bytes<Everything>(to_bytes(sample)), sample);
}

TEST(State, TheFormatIsTheFieldsInOrderWithoutPadding) {
    EXPECT_EQ(to_bytes(std::vector{Card{1, 2}}),
              (std::vector<std::uint8_t>{1, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0}));
}

TEST(State, TooFewOrTooManyBytesAreRefused) {
    std::vector<std::uint8_t> bytes = to_bytes(sample);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        EXPECT_THROW(from_bytes<Everything>(Bytes{bytes}.first(size)), std::runtime_error) << size;
    }
    bytes.push_back(0);
    EXPECT_THROW(from_bytes<Everything>(bytes), std::runtime_error);
}

}  // namespace
}  // namespace ringside
