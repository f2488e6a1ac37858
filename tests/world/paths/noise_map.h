#pragma once

#include <random>
#include <string>

namespace ringside::test {

/// The text of a square map with about one wall in `sparseness` tiles, or with none.
inline std::string noise_map(int side, unsigned sparseness = 0) {
    std::mt19937 random{sparseness};
    std::string text =
        "type octile\nheight " + std::to_string(side) + "\nwidth " + std::to_string(side) + "\nmap\n";
    for (int cell = 1; cell <= side * side; ++cell) {
        text += sparseness != 0 && random() % sparseness == 0 ? '@' : '.';
        if (cell % side == 0) text += '\n';
    }
    return text;
}

}  // namespace ringside::test
