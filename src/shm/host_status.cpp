#include "shm/host_status.h"

#include <fmt/core.h>
#include <sodium.h>

#include "base/error.h"
#include "shm/waker.h"

namespace ringside {

Board Board::open_or_create(const RunDirectory& run, unsigned logics) {
    Board board{Segment::open_or_create(path_in(run), sizeof(Layout), [&](std::span<std::uint8_t> memory) {
        auto& layout = *new (memory.data()) Layout{};
        randombytes_buf(&layout.boot, sizeof layout.boot);
        layout.logics = logics;
        layout.drain_deadline = never;
    })};
    if (board.logics() != logics) {
        throw Failure{fmt::format(
            "this host runs {} logic shards, and this process was told {}. Use the same number, or stop the "
            "whole host to change it.",
            board.logics(), logics)};
    }
    return board;
}

Board Board::open(const RunDirectory& run) { return Board{Segment::open(path_in(run))}; }

void Board::note_start(Address process, int pid) const {
    ProcessEntry& started = entry(process);
    started.pid = pid;
    started.alive_at = Clock::now();
    started.sleeps_until = TimePoint{};
    ++started.epoch;
    ++layout().starts;
}

void wake_all(const RunDirectory& run, const Board& board) {
    for (const Address process : all_addresses) {
        if (process.role == Role::redis || board.entry(process).epoch == 0) continue;
        try {
            Bell{run, process}.ring();
        } catch (const Failure&) {
            // The run directory has been deleted. Every process wakes by itself within half a second.
            return;
        }
    }
}

}  // namespace ringside
