#include <ringside/testing.h>

#include "four_in_a_row.h"

int main() {
    TestRoom match{Catalog{}.add_game<FourInARow>("four"), {.room_size = 2, .fee = 10}};
    const std::array seats{match.join(), match.join()};
    for (std::uint8_t move = 0; move < 7; ++move) {
        match.input(seats.at(move % 2),
                    Wire::pack(four::DropT{.column = static_cast<std::uint8_t>(move % 2)}));
    }
    return match.client(seats[0]).result.value_or(Result{}).reward == 20 ? 0 : 1;
}
