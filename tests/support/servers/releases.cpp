// In `duel`, each input scores a point. A player who leaves is paid the points, and gains as many gems.
// A lobby request buys as many gems as its type says, and the answer's type is the number that the player
// has.
#include "support/servers/releases.h"

#include <ringside/server.h>

#include <csignal>
#include <thread>

namespace ringside::test {
namespace {

using Points = std::map<Seat, std::uint32_t>;

namespace first {
struct Saved {
    std::uint32_t gems = 0;
    std::uint32_t trophies = 0;
    std::string notes;
};
struct State {
    std::uint32_t ticks = 0;
    std::uint32_t bonus = 100;
    Points points;
};
struct Loot {
    std::uint32_t gems = 0;
};
}  // namespace first

namespace swapped {
struct Saved {
    std::uint32_t trophies = 0;
    std::uint32_t gems = 0;
    std::string notes;
};
struct State {
    std::uint32_t bonus = 100;
    std::uint32_t ticks = 0;
    Points points;
};
}  // namespace swapped

namespace added {
struct Saved {
    std::uint32_t skins = 3;
    std::uint32_t gems = 0;
    std::uint32_t trophies = 0;
    std::string notes;
};
struct State {
    std::uint32_t combo = 0;
    std::uint32_t ticks = 0;
    std::uint32_t bonus = 100;
    Points points;
};
struct Loot {
    std::uint32_t skins = 1;
    std::uint32_t gems = 0;
};
}  // namespace added

namespace careless {
struct Saved {
    std::uint32_t gems = 0;
    std::uint32_t cups = 0;
    std::string notes;
};
struct State {
    std::uint32_t ticks = 0;
    std::uint16_t bonus = 100;
    Points points;
};
}  // namespace careless

struct WidenedSaved {
    std::uint64_t gems = 0;
    std::uint32_t trophies = 0;
    std::string notes;
};

struct MigratedSaved {
    std::string notes;
    double gems = 0;
    std::uint32_t trophies = 0;
};

template <class Saved, class State, class Loot>
class Duel : public GameOf<State> {
public:
    void on_join(Room& /*room*/, Seat seat) override { this->state.points[seat] = 0; }
    void on_tick(Room& /*room*/) override { ++this->state.ticks; }

    /// Answers with the gems that the player came with.
    void on_input(Room& room, Seat seat, Message /*input*/) override {
        ++this->state.points[seat];
        if constexpr (requires { this->state.combo; }) ++this->state.combo;
        room.send(seat, {static_cast<std::uint16_t>(room.player(seat).saved<Saved>().gems), {}});
    }

    Result on_leave(Room& /*room*/, Seat seat, LeaveReason /*reason*/) override {
        const std::uint32_t points = this->state.points[seat];
        return {.reward = this->state.bonus + points, .changes = to_bytes(Loot{.gems = points})};
    }
};

template <class Saved, class Loot>
class Shop : public LobbyOf<Saved> {
public:
    void on_request(Account& account, Saved& saved, Message request) override {
        saved.gems += request.type;
        account.answer_type = static_cast<std::uint16_t>(saved.gems);
    }

    void on_result(Saved& saved, Bytes changes) override {
        const auto loot = from_bytes<Loot>(changes);
        saved.gems += loot.gems;
        if constexpr (requires { saved.trophies; }) ++saved.trophies;
        if constexpr (requires { loot.skins; }) saved.skins += loot.skins;
    }
};

using FirstDuel = Duel<first::Saved, first::State, first::Loot>;
using FirstShop = Shop<first::Saved, first::Loot>;

class MigratingShop final : public Shop<MigratedSaved, first::Loot> {
public:
    [[nodiscard]] std::uint32_t version() const override { return 2; }
    MigratedSaved migrate(std::uint32_t /*old_version*/, Bytes old) override {
        const auto earlier = from_bytes<first::Saved>(old);
        if (earlier.gems == 6013) throw std::runtime_error{"an unlucky number"};
        return {earlier.notes, static_cast<double>(earlier.gems), earlier.trophies};
    }
};

/// From 1 to 5 gems, it throws, grows too large, crashes, loops or blocks.
class FaultyShop final : public FirstShop {
public:
    void on_request(Account& account, first::Saved& saved, Message request) override {
        FirstShop::on_request(account, saved, request);
        fail(request.type, saved);
    }

    void on_result(first::Saved& saved, Bytes changes) override {
        FirstShop::on_result(saved, changes);
        fail(from_bytes<first::Loot>(changes).gems, saved);
    }

private:
    static void fail(std::uint32_t gems, first::Saved& saved) {
        if (gems == 1) throw std::runtime_error{"out of stock"};
        if (gems == 2) saved.notes.resize(max_saved_bytes);
        if (gems == 3) std::raise(SIGFPE);
        for (const volatile bool loops = gems == 4; loops;) {
        }
        if (gems == 5) std::this_thread::sleep_for(std::chrono::hours{1});
    }
};

/// A new rule under the same version: each input is answered twice.
class EchoingDuel final : public FirstDuel {
public:
    void on_input(Room& room, Seat seat, Message input) override {
        FirstDuel::on_input(room, seat, input);
        room.send(seat, {0, {}});
    }
};

class AbortingDuel final : public FirstDuel {
public:
    void on_tick(Room& /*room*/) override { throw std::logic_error{"a new bug"}; }
};

template <class G, class L>
GameType& add_duel(Catalog& catalog) {
    return catalog.add_game<G>("duel").template with_lobby<L>();
}

template <class Saved, class State, class Loot = first::Loot>
void add_plain_duel(Catalog& catalog) {
    add_duel<Duel<Saved, State, Loot>, Shop<Saved, Loot>>(catalog);
}

}  // namespace

int run_release(std::string_view release, int argc, char** argv) {
    Catalog catalog;
    if (release == "first") add_duel<FirstDuel, FirstShop>(catalog);
    if (release == "swapped") add_plain_duel<swapped::Saved, swapped::State>(catalog);
    if (release == "added") add_plain_duel<added::Saved, added::State, added::Loot>(catalog);
    if (release == "widened") add_plain_duel<WidenedSaved, first::State>(catalog);
    if (release == "careless") add_plain_duel<careless::Saved, careless::State>(catalog);
    if (release == "faulty") add_duel<FirstDuel, FaultyShop>(catalog);
    if (release == "echoing") add_duel<EchoingDuel, FirstShop>(catalog);
    if (release == "aborting") add_duel<AbortingDuel, FirstShop>(catalog);
    if (release == "migrated")
        add_duel<Duel<MigratedSaved, first::State, first::Loot>, MigratingShop>(catalog).version = 2;
    return run(argc, argv, catalog);
}

}  // namespace ringside::test
