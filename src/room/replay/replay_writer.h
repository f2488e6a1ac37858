#pragma once

#include <filesystem>

#include "base/background.h"
#include "config/config.h"
#include "room/replay/replay_file.h"

namespace ringside {

/// Appends to ROOM.replay on a thread of its own, and deletes the oldest files past the limits.
/// A slow or full disk loses replays, but never delays a match.
class ReplayWriter final : public ReplaySink {
public:
    ReplayWriter(std::filesystem::path folder, Config::Replays limits)
        : folder_(std::move(folder)), limits_(limits) {}

    void store(RoomId room, Bytes map, ReplayChunk chunk) override;

private:
    void write(RoomId room, Bytes map, ReplayChunk chunk);
    TimePoint prune_if_due();
    void prune() const;

    std::filesystem::path folder_;
    Config::Replays limits_;
    std::atomic<std::size_t> waiting_bytes_ = 0;
    /// Only the queue's thread uses these two.
    std::size_t bytes_since_prune_ = 0;
    TimePoint prune_at_;
    WorkQueue queue_{[this] { return prune_if_due(); }};
};

}  // namespace ringside
