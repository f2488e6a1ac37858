#include "bots/scoreboard.h"

#include "base/log.h"

namespace ringside::play {

void Scoreboard::count_error(std::string_view kind, std::string_view detail) {
    tally.errors.add();
    if (kinds_of_error.contains(kind)) return;
    kinds_of_error.emplace(kind);
    log::error("{}: {}", kind, detail);
}

}  // namespace ringside::play
