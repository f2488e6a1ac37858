#include "cli/play/strategy.h"

namespace ringside::play {
namespace {

class Wanderer final : public ClientBot {
public:
    Action play(const BotTurn& turn) override {
        if (turn.world == nullptr) return Message{.payload = zeros};
        const SeenPlayer* self = turn.world->find(turn.player);
        if (self == nullptr) return {};
        return random_cell_near(self->stop, reach, turn.world->width(), turn.world->height(), turn.random);
    }

private:
    static constexpr int reach = 40;
    static constexpr std::array<std::uint8_t, 16> zeros{};
};

/// Lets a ClientBot play, and times and counts the moves that it sees.
class GameStrategy final : public Strategy {
public:
    GameStrategy(std::unique_ptr<ClientBot> bot, BotTurn turn, Scoreboard& scoreboard)
        : bot_(std::move(bot)), turn_(turn), scoreboard_(scoreboard) {}

    ClientBot::Action next_input(TimePoint due) override {
        turn_.random = scoreboard_.random();
        const ClientBot::Action action = bot_->play(turn_);
        if (turn_.world != nullptr && !turn_.world->players().empty())
            scoreboard_.tally.others_in_sight.add(turn_.world->players().size() - 1);
        if (const Cell* target = std::get_if<Cell>(&action))
            scoreboard_.moves.claim(turn_.player).post(*target, short_micros(due));
        return action;
    }

    void on_message(Message message, TimePoint /*now*/) override { bot_->on_message(message); }

    // Nothing was owed while the connection was lost.
    void on_enter(TimePoint /*now*/) override { heard_.clear(); }

    void on_appeared(const SeenPlayer& seen) override {
        latest_of(seen.seat) = {seen.asked, seen.serial, true};
    }

    void on_moved(const SeenPlayer& seen, TimePoint now) override {
        const Heard before = std::exchange(latest_of(seen.seat), {seen.asked, seen.serial, true});
        const auto changes = static_cast<std::uint8_t>(seen.serial - before.serial);
        if (!before.is_known || changes == 0) return;
        scoreboard_.tally.lost_moves.add(changes - 1);
        if (seen.player == turn_.player || seen.asked == before.asked || seen.from == seen.stop) return;
        if (const MoveBoard::Row* row = scoreboard_.moves.find(seen.player)) {
            scoreboard_.tally.latency.record(short_micros(now) - row->due_us(seen.asked));
        }
    }

private:
    struct Heard {
        Cell asked;
        std::uint8_t serial = 0;
        bool is_known = false;
    };

    Heard& latest_of(Seat seat) {
        if (seat >= heard_.size()) heard_.resize(seat + 1);
        return heard_[seat];
    }

    std::unique_ptr<ClientBot> bot_;
    BotTurn turn_;
    Scoreboard& scoreboard_;
    std::vector<Heard> heard_;
};

}  // namespace

std::unique_ptr<Strategy> make_strategy(const event::Entered& seat, PlayerId player, const WorldView* world,
                                        const Catalog& catalog, Scoreboard& scoreboard) {
    if (seat.game == "relay") return make_relay_strategy(seat.room, player, scoreboard);
    const auto game = catalog.games.find(seat.game);
    const bool has_bot = game != catalog.games.end() && game->second.create_bot;
    return std::make_unique<GameStrategy>(has_bot ? game->second.create_bot() : std::make_unique<Wanderer>(),
                                          BotTurn{player, seat.seat, world}, scoreboard);
}

}  // namespace ringside::play
