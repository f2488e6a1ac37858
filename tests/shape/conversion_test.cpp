#include <gmock/gmock.h>
#include <ringside/state.h>

#include <map>

#include "shape/shape_cache.h"

namespace ringside::shape {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Saved data as it passes from build to build.
class Builds : public testing::Test {
protected:
    template <class T>
    void store(const T& value) {
        const Shape& shape = shapes.own(description_of<T>);
        stored = {shape.hash(), to_bytes(value)};
        shapes.prune(aside, shape, stored.bytes);
    }

    template <class T>
    T load() {
        Reading reading = shapes.read(stored.shape, stored.bytes, aside, shapes.own(description_of<T>));
        aside = std::move(reading.aside);
        return from_bytes<T>(reading.bytes);
    }

    template <class From, class To>
    std::vector<std::string> differences() {
        std::vector<std::string> sentences;
        for (const Difference& each :
             shapes.plan(shapes.own(description_of<From>), shapes.own(description_of<To>)).differences())
            sentences.push_back(each.describe());
        return sentences;
    }

    /// As `on_result` would read what a match of another build made.
    template <class To, class From>
    To read_changes(const From& changes) {
        const Encoded bytes = to_bytes(changes);
        const ReadByName by_name{shapes, &shapes.own(bytes.describe), bytes};
        return from_bytes<To>(bytes);
    }

    ShapeCache shapes;
    Shaped stored;
    std::vector<Shaped> aside;
};

struct Wallet {
    std::uint32_t gems = 0;
    std::uint16_t trophies = 0;
};

struct Wider {
    std::int64_t trophies = 0;
    std::uint8_t skins = 3;
    std::uint32_t gems = 0;
};

struct Tree {
    enum class Colour : std::uint8_t { red, green = 5 } colour = Colour::red;
    std::map<std::string, std::optional<Wallet>> owners;
    std::vector<Tree> branches;
    std::variant<std::chrono::seconds, std::array<SeatSet, 2>> either;
};

TEST(Shape, ItsTextAndHashAreAStoredFormat) {
    EXPECT_EQ(
        description_of<Tree>().text,
        "{colour:u8(red=0,green=5),owners:map<text,optional<{gems:u32,trophies:u16}>>,branches:list<^0>,"
        "either:variant<i64@duration1/1,array<2,seats>>}");
    EXPECT_EQ(raw(hash_of("{gems:u32}")), 4489866804197385765U);
}

TEST(Shape, ATextThatIsCutAnywhereIsRefused) {
    const std::string& text = description_of<Tree>().text;
    for (std::size_t size = 0; size < text.size(); ++size)
        EXPECT_THROW(Shape{{text.substr(0, size)}}, Unreadable);
    EXPECT_THROW(Shape{{"{self:^0}"}}, Unreadable);
}

TEST_F(Builds, FieldsMayBeReorderedAddedAndWidenedAndGoingBackKeepsTheNewOnes) {
    store(Wallet{.gems = 520, .trophies = 7});
    auto wider = load<Wider>();
    EXPECT_EQ(std::tuple(wider.gems, wider.trophies, wider.skins), std::tuple(520, 7, 3));
    wider.skins = 9;
    store(wider);

    auto wallet = load<Wallet>();
    wallet.gems += 1;
    store(wallet);
    wider = load<Wider>();
    EXPECT_EQ(std::tuple(wider.gems, wider.trophies, wider.skins), std::tuple(521, 7, 9));
    EXPECT_TRUE(aside.empty());
}

TEST_F(Builds, AValueThatNoLongerFitsIsRefusedByName) {
    store(Wider{.trophies = -1});
    EXPECT_THAT([&] { load<Wallet>(); }, ThrowsMessage<Unreadable>(HasSubstr("trophies")));
}

template <class Hero>
struct Roster {
    std::map<std::string, Hero> heroes;
};

TEST_F(Builds, ANewerFieldFollowsItsMapKeyAndGoesWithIt) {
    store(Roster<Wider>{{{"ann", {.skins = 8}}, {"bob", {.skins = 9}}}});
    auto older = load<Roster<Wallet>>();
    older.heroes.erase("ann");
    store(older);
    older = load<Roster<Wallet>>();
    older.heroes["ann"] = older.heroes["abe"] = {};
    store(older);

    auto newer = load<Roster<Wider>>();
    EXPECT_EQ(std::tuple(newer.heroes["abe"].skins, newer.heroes["ann"].skins, newer.heroes["bob"].skins),
              std::tuple(3, 3, 9));
}

TEST_F(Builds, ANewerFieldInsideAListCannotBeCarried) {
    store(std::vector<Wallet>{{.gems = 1}});
    store(load<std::vector<Wider>>());
    EXPECT_THAT([&] { load<std::vector<Wallet>>(); }, ThrowsMessage<Unreadable>(HasSubstr("[].skins")));
}

struct Renamed {
    std::uint32_t diamonds = 0;
    /// Another field under the old name.
    std::string gems = "none";

    static constexpr std::array former_fields{renamed("gems", "diamonds"), dropped("trophies")};
};

TEST_F(Builds, TheAuthorsWordRenamesAndDropsAndGoingBackUndoesIt) {
    EXPECT_THAT((differences<Wallet, Renamed>()),
                ElementsAre("the field diamonds was gems", "the field gems is new, and takes its default",
                            "the field trophies is dropped"));
    store(Wallet{.gems = 520, .trophies = 7});
    store(Renamed{load<Renamed>().diamonds + 1, "many"});
    const auto wallet = load<Wallet>();
    EXPECT_EQ(std::tuple(wallet.gems, wallet.trophies), std::tuple(521, 0));
    store(wallet);
    const auto again = load<Renamed>();
    EXPECT_EQ(std::tuple(again.diamonds, again.gems), std::tuple(521, "many"));
}

TEST_F(Builds, AnotherKindOrUnitIsNeverGuessed) {
    EXPECT_THAT((differences<std::chrono::seconds, std::chrono::milliseconds>()),
                ElementsAre(HasSubstr("another type")));
    EXPECT_THAT((differences<std::uint32_t, float>()), ElementsAre(HasSubstr("another type")));
    EXPECT_THAT((differences<std::uint32_t, std::int32_t>()), ElementsAre(HasSubstr("narrowed")));
}

TEST_F(Builds, AnEnumsValueFollowsItsName) {
    enum class Old : std::uint8_t { sword, bow };
    enum class New : std::uint8_t { axe, bow, wand, sword };
    store(std::vector{Old::sword, Old::bow});
    EXPECT_THAT(load<std::vector<New>>(), ElementsAre(New::sword, New::bow));
    store(std::vector{New::axe});
    EXPECT_THROW(load<std::vector<Old>>(), Unreadable);
}

TEST_F(Builds, AnEnumsValueThatIsReplacedIsNeverTakenForTheNewOne) {
    enum class Old : std::uint8_t { sword, bow };
    enum class New : std::uint8_t { sword, wand };
    EXPECT_THAT((differences<Old, New>()), ElementsAre(HasSubstr("it lacks bow")));
    store(Old::bow);
    EXPECT_THROW(load<New>(), Unreadable);
}

struct UsedAgain {
    std::uint32_t gems = 0;
    std::uint32_t trophies = 0;

    static constexpr std::array former_fields{dropped("trophies")};
};

struct DroppedAgain {
    std::uint32_t gems = 0;

    static constexpr std::array former_fields{dropped("trophies"), dropped("trophies")};
};

TEST_F(Builds, ANameCanBeDroppedUsedAgainAndDroppedAgain) {
    store(Wallet{.gems = 5, .trophies = 7});
    EXPECT_EQ(load<UsedAgain>().trophies, 0);
    EXPECT_THAT((differences<UsedAgain, DroppedAgain>()), ElementsAre("the field trophies is dropped"));
}

TEST_F(Builds, ChangesOfAnotherBuildAreNeverReadByPosition) {
    struct Loot {
        std::uint32_t trophies = 0;
    };
    const Buffer bytes{100, 0, 0, 0};
    const ReadByName by_name{shapes, &shapes.add("{rubies:u32}"), bytes};
    EXPECT_THAT([&] { from_bytes<Loot>(bytes); }, ThrowsMessage<Unreadable>(HasSubstr("rubies")));
}

struct Taller {
    int height = 4;
    std::vector<Taller> branches;
    Tree::Colour colour = Tree::Colour::red;

    static constexpr std::array former_fields{dropped("owners"), dropped("either")};
};

TEST_F(Builds, AStructThatHoldsItselfIsConvertedAtEveryDepth) {
    store(Tree{.branches = {{.branches = {{.colour = Tree::Colour::green}}}}});
    const Taller leaf = load<Taller>().branches.at(0).branches.at(0);
    EXPECT_EQ(std::tuple(leaf.height, leaf.colour), std::tuple(4, Tree::Colour::green));
}

TEST_F(Builds, ChangesAreReadByNameOrElseByAnIdenticalLayoutButNeverInPart) {
    struct OtherNames {
        std::int32_t a = 0;
        std::uint16_t b = 0;
    };
    EXPECT_EQ(read_changes<Wider>(Wallet{.gems = 5}).gems, 5);
    EXPECT_EQ(read_changes<OtherNames>(Wallet{.gems = 5}).a, 5);
    EXPECT_THAT([&] { read_changes<Wallet>(Wider{}); }, ThrowsMessage<Unreadable>(HasSubstr("skins")));
}

}  // namespace
}  // namespace ringside::shape
