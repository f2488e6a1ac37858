#pragma once

#include <array>

#include "base/bytes.h"
#include "process/game_guard.h"
#include "service/service.h"

namespace ringside {

/// What a logic process leaves for its successor about games' lobbies. It lives in shared memory.
struct LobbyBlame {
    /// One run of a hook, as two hashes that include the build.
    struct Run {
        /// The hash of what the run was for: a request, a result or a migration.
        std::uint64_t purpose;
        /// The hash of what the hook was given.
        std::uint64_t inputs;
        TimePoint at;
    };

    Blame blame;
    Run current;
    /// The latest runs that brought a process down. A new one replaces the oldest.
    std::array<Run, 256> fatal;
    std::uint32_t fatal_count;
};

/// Runs the hooks of games' lobbies. A hook that crashes, loops or blocks ends the process, and the successor
/// fails that one run without trying it again.
class LobbyGuard {
public:
    struct Hook {
        PlayerId player = PlayerId::none;
        std::string_view game;
        const char* name = "";
        /// Tells this run from the player's others: the request's key, or the escrow's id.
        Bytes purpose;
        /// The saved data and the request. A client that asks the same of the same data again, under a new
        /// id, is refused for a while, or it could bring the process down at will.
        std::array<Bytes, 3> inputs;
    };

    LobbyGuard(const Runtime& runtime, LobbyBlame& memory);

    /// Returns false if the hook failed. The reason is in the log.
    template <class Run>
    bool run(const Hook& hook, Run run) {
        try {
            const GameGuard guard{memory_.blame, begin(hook), {hook.game, hook.name, hook.player}};
            run();
            return true;
        } catch (...) {
            log_current_exception(hook);
            return false;
        }
    }

private:
    /// Notes the run, and returns its number. Throws if it has been fatal before.
    std::size_t begin(const Hook& hook);
    static void log_current_exception(const Hook& hook);

    const Runtime& runtime_;
    LobbyBlame& memory_;
};

}  // namespace ringside
