#pragma once

#include <ringside/map.h>

#include <array>
#include <atomic>

#include "world/walk.h"

namespace ringside::play {

/// When each bot's latest moves were due, in memory that all processes of a run share. A move carries only
/// its target, so this is how a viewer times it.
class MoveBoard {
public:
    /// All zero when unused.
    struct Row {
        std::atomic<PlayerId> player;
        std::atomic<std::uint32_t> count;
        /// The target, and the time in microseconds.
        std::array<std::atomic<std::uint64_t>, 14> moves;

        void post(Cell target, std::uint32_t due_us) {
            moves.at(count % moves.size()) = std::uint64_t{pack(target)} << 32 | due_us;
            ++count;
        }

        /// For a move too old to be listed, the oldest time that is.
        [[nodiscard]] std::uint32_t due_us(Cell target) const {
            const std::uint32_t made = count;
            std::uint64_t move = 0;
            for (std::uint32_t back = 1; back <= std::min<std::size_t>(made, moves.size()); ++back) {
                move = moves.at((made - back) % moves.size());
                if (move >> 32 == pack(target)) break;
            }
            return static_cast<std::uint32_t>(move);
        }
    };

    static std::size_t rows_for(std::size_t players) { return players + players / 2 + 1; }

    MoveBoard() = default;
    explicit MoveBoard(std::span<Row> rows) : rows_(rows) {}

    [[nodiscard]] Row& claim(PlayerId player) const {
        for (std::size_t at = raw(player);; ++at) {
            PlayerId holder = PlayerId::none;
            Row& row = rows_[at % rows_.size()];
            if (row.player.compare_exchange_strong(holder, player) || holder == player) return row;
        }
    }

    /// Null for a player who is not one of this run's bots, or has not moved.
    [[nodiscard]] const Row* find(PlayerId player) const {
        for (std::size_t at = raw(player);; ++at) {
            const Row& row = rows_[at % rows_.size()];
            if (row.player == player) return row.count != 0 ? &row : nullptr;
            if (row.player == PlayerId::none) return nullptr;
        }
    }

private:
    std::span<Row> rows_;
};

}  // namespace ringside::play
