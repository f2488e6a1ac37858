#include <ringside/server.h>

#include "four_in_a_row.h"

/// Lets `four_server bots` play: any column with space, when it is its turn.
class RandomPlayer final : public ClientBot {
public:
    void on_message(Message message) override {
        Wire::read<four::Board>(message)->UnPackTo(&board_);
        unanswered_ = 0;
    }

    Action play(const BotTurn& turn) override {
        const auto column = static_cast<std::uint8_t>(turn.random % columns);
        if (board_.turn != turn.seat || board_.discs.at(column * rows + rows - 1) != 0) return {};
        board_.turn = no_seat;
        ++unanswered_;
        return Wire::pack(four::DropT{.column = column});
    }

    [[nodiscard]] std::size_t unanswered_inputs() const override { return unanswered_; }

private:
    four::BoardT board_{.turn = no_seat};
    std::size_t unanswered_ = 0;
};

int main(int argc, char** argv) {
    Catalog catalog;
    catalog.add_game<FourInARow>("four").with_bot<RandomPlayer>().with_schema(four_schema);
    return run(argc, argv, catalog);
}
