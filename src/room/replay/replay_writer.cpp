#include "room/replay/replay_writer.h"

#include <fcntl.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/descriptor.h"
#include "base/log.h"

namespace ringside {
namespace {

constexpr std::size_t max_waiting_bytes = std::size_t{64} << 20;
constexpr Duration prune_interval = 10min;

}  // namespace

ReplayWriter::ReplayWriter(std::filesystem::path folder, Config::Replays limits)
    : folder_(std::move(folder)),
      limits_(limits),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void ReplayWriter::store(RoomId room, Bytes map, ReplayChunk chunk) {
    const std::scoped_lock lock{mutex_};
    if (waiting_bytes_ > max_waiting_bytes)
        return log::warning("the disk is too slow for replays; some will have gaps");
    waiting_bytes_ += chunk.bytes.size();
    jobs_.push_back({room, map, chunk.sequence, {chunk.bytes.begin(), chunk.bytes.end()}});
    has_work_.notify_one();
}

void ReplayWriter::work(const std::stop_token& stop) {
    sigset_t all{};
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);

    std::size_t unpruned = 0;
    TimePoint prune_at;
    for (std::unique_lock lock{mutex_}; !stop.stop_requested() || !jobs_.empty(); lock.lock()) {
        has_work_.wait_until(lock, stop, prune_at, [this] { return !jobs_.empty(); });
        const std::deque<Job> taken = std::exchange(jobs_, {});
        waiting_bytes_ = 0;
        lock.unlock();
        for (const Job& job : taken) unpruned += write(job);
        if (unpruned < (std::size_t{limits_.max_mb} << 20) / 16 && Clock::now() < prune_at) continue;
        prune();
        unpruned = 0;
        prune_at = Clock::now() + prune_interval;
    }
}

std::size_t ReplayWriter::write(const Job& job) const {
    const std::filesystem::path path = folder_ / fmt::format("{:016x}.replay", raw(job.room));
    std::error_code unmade;
    std::filesystem::create_directories(folder_, unmade);
    const Descriptor file{::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)};
    const off_t length = ::lseek(file.get(), 0, SEEK_END);
    Buffer bytes;
    if (length == 0 && !job.map.empty()) append_chunk(bytes, {0, job.map});
    append_chunk(bytes, {job.sequence, job.events});
    if (file && ::write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes)) return bytes.size();
    log::warning("cannot write {}; is the disk full?", path.string());
    // Half a chunk would hide all that follow it.
    if (file) std::ignore = ::ftruncate(file.get(), length);
    return 0;
}

void ReplayWriter::prune() const {
    namespace fs = std::filesystem;
    // Other room processes delete here too, so any of these calls may find a file gone.
    std::error_code gone;
    std::vector<std::pair<fs::file_time_type, fs::path>> files;
    for (fs::directory_iterator entry{folder_, gone}; entry != fs::directory_iterator{};
         entry.increment(gone)) {
        if (entry->path().extension() == ".replay")
            files.emplace_back(entry->last_write_time(gone), entry->path());
    }
    std::ranges::sort(files, std::greater{});
    const fs::file_time_type oldest = fs::file_time_type::clock::now() - std::chrono::days{limits_.max_days};
    std::uintmax_t total = 0;
    for (const auto& [written, path] : files) {
        const std::uintmax_t size = fs::file_size(path, gone);
        total += gone ? 0 : size;
        if (written < oldest || total > std::uintmax_t{limits_.max_mb} << 20) fs::remove(path, gone);
    }
}

}  // namespace ringside
