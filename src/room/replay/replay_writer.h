#pragma once

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

#include "config/config.h"
#include "room/replay/replay_file.h"

namespace ringside {

/// Appends to ROOM.replay on a thread of its own, and deletes the oldest files past the limits.
/// A slow or full disk costs replays, never a match.
class ReplayWriter final : public ReplaySink {
public:
    ReplayWriter(std::filesystem::path folder, Config::Replays limits);
    ReplayWriter(const ReplayWriter&) = delete;
    ReplayWriter& operator=(const ReplayWriter&) = delete;
    /// Writes what is still waiting.
    ~ReplayWriter() = default;

    void store(RoomId room, Bytes map, ReplayChunk chunk) override;

private:
    struct Job {
        RoomId room;
        Bytes map;
        std::uint32_t sequence;
        Buffer events;
    };

    void work(const std::stop_token& stop);
    /// Returns how many bytes it wrote.
    [[nodiscard]] std::size_t write(const Job& job) const;
    void prune() const;

    std::filesystem::path folder_;
    Config::Replays limits_;
    std::mutex mutex_;
    std::condition_variable_any has_work_;
    std::deque<Job> jobs_;
    std::size_t waiting_bytes_ = 0;
    std::jthread thread_;
};

}  // namespace ringside
