#pragma once

#include <ringside/game.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace ringside {

struct GameType {
    std::function<std::unique_ptr<Game>()> create;
};

/// What is linked into a server binary, by the names that the configuration uses.
struct Catalog {
    std::map<std::string, GameType, std::less<>> games;

    template <class G>
    GameType& add_game(const std::string& name) {
        return games[name] = GameType{.create = [] { return std::make_unique<G>(); }};
    }
};

/// The games that come with Ringside.
Catalog standard_catalog();

/// The whole `ringside` command line, over `catalog`. Returns the exit status.
int run(int argc, char** argv, const Catalog& catalog);

}  // namespace ringside
