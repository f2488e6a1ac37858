#include "logic/lobby_guard.h"

#include <boost/container_hash/hash.hpp>

#include "base/error.h"
#include "base/log.h"
#include "shape/shape.h"

namespace ringside {
namespace {

constexpr Duration same_inputs_refused_for = 1min;

/// Only processes of one build compare these, so the standard hash will do.
void mix(std::size_t& hash, Bytes bytes) {
    boost::hash_combine(hash, std::hash<std::string_view>{}(text_of(bytes)));
}

}  // namespace

LobbyGuard::LobbyGuard(const Runtime& runtime, LobbyBlame& memory) : runtime_(runtime), memory_(memory) {
    memory.blame.count_death();
    if (memory.blame.failed_event == 0) return;
    memory.fatal.at(memory.fatal_count % memory.fatal.size()) = memory.current;
    ++memory.fatal_count;
    memory.blame.failed_event = 0;
    memory.blame.deaths = 0;
}

std::size_t LobbyGuard::begin(const Hook& hook) {
    std::size_t subject = runtime_.build() ^ raw(hook.player);
    mix(subject, bytes_of(hook.game));
    mix(subject, bytes_of(hook.name));
    LobbyBlame::Run run{subject, subject, runtime_.now()};
    mix(run.purpose, hook.purpose);
    for (const Bytes input : hook.inputs) mix(run.inputs, input);

    const std::size_t remembered = std::min<std::size_t>(memory_.fatal_count, memory_.fatal.size());
    for (const LobbyBlame::Run& fatal : std::span{memory_.fatal}.first(remembered)) {
        if (fatal.purpose == run.purpose ||
            (fatal.inputs == run.inputs && run.at < fatal.at + same_inputs_refused_for))
            throw Failure{"it crashed, looped or blocked, and is not run again"};
    }
    memory_.current = run;
    return run.purpose % GameGuard::saving;
}

void LobbyGuard::log_current_exception(const Hook& hook) try {
    throw;
} catch (const shape::Unreadable& error) {
    // This is usual for a moment during an upgrade, and is no fault of the game.
    log::warning({.player = hook.player}, "{} of the game {} waits for a binary that can read the data: {}",
                 hook.name, hook.game, error.what());
} catch (const std::exception& error) {
    log::error({.player = hook.player}, "{} of the game {} failed: {}", hook.name, hook.game, error.what());
} catch (...) {
    log::error({.player = hook.player}, "{} of the game {} failed: it threw an unknown exception", hook.name,
               hook.game);
}

}  // namespace ringside
