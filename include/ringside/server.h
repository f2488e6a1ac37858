#pragma once

#include <ringside/game.h>
#include <ringside/matcher.h>

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace ringside {

struct GameType {
    std::function<std::unique_ptr<Game>()> create;
};

/// A kind of mode.
struct MatcherType {
    /// Both arguments outlive the matcher.
    std::function<std::unique_ptr<Matcher>(const Mode&, MatchResults&)> create;
    RoomRules rules;
};

/// `novice`, `free`, `survival` and `team`.
std::map<std::string, MatcherType, std::less<>> standard_kinds();

/// What is linked into a server binary, by the names that the configuration uses.
struct Catalog {
    std::map<std::string, GameType, std::less<>> games;
    std::map<std::string, MatcherType, std::less<>> kinds = standard_kinds();

    template <class G>
    GameType& add_game(const std::string& name) {
        return games[name] = GameType{.create = [] { return std::make_unique<G>(); }};
    }

    template <class M>
    void add_kind(const std::string& name, RoomRules rules = {}) {
        kinds[name] = {
            [](const Mode& mode, MatchResults& results) { return std::make_unique<M>(mode, results); },
            rules};
    }
};

/// The games that come with Ringside.
Catalog standard_catalog();

/// The whole `ringside` command line, over `catalog`. Returns the exit status.
int run(int argc, char** argv, const Catalog& catalog);

}  // namespace ringside
