#include "process/disk_watch.h"

#include <sys/statvfs.h>

#include <condition_variable>
#include <mutex>

#include "base/log.h"

namespace ringside {
namespace {

constexpr Duration disk_check_period = 500ms;
// A write fails a little before the last byte is taken.
constexpr std::uint64_t least_free_bytes = std::uint64_t{1} << 20;

void watch_disk(const std::stop_token& stop, const std::filesystem::path& folder,
                std::atomic<bool>& is_full) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any stopped;
    while (!stop.stop_requested()) {
        const std::optional<std::string> full = full_disk(folder);
        const bool was_full = is_full.exchange(full.has_value());
        if (full && !was_full) log::error("{}", *full);
        if (!full && was_full) log::info("the disk of {} has space again", folder.string());
        stopped.wait_for(lock, stop, disk_check_period, [] { return false; });
    }
}

}  // namespace

std::optional<std::string> full_disk(const std::filesystem::path& folder) {
    struct statvfs disk{};
    if (::statvfs(folder.c_str(), &disk) != 0) return std::nullopt;
    // Root may also use the blocks that the file system reserves.
    const std::uint64_t free_bytes = (::geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize;
    // A file system with no fixed size, or no fixed number of inodes, gives a total of zero.
    const bool lacks_bytes = disk.f_blocks != 0 && free_bytes < least_free_bytes;
    const bool lacks_inodes = disk.f_files != 0 && disk.f_favail == 0;
    if (!lacks_bytes && !lacks_inodes) return std::nullopt;
    return fmt::format("the disk of {} is full: it has no {} left. Nothing can be stored until you free some",
                       folder.string(), lacks_bytes ? "space" : "inodes");
}

DiskWatch::DiskWatch(const Launch& launch, std::atomic<bool>& is_full) {
    is_full = false;
    // The folder may be left over from before the host moved to a Redis on another machine.
    if (launch.redis.unix_socket.empty()) return;
    thread_ = std::jthread{watch_disk, redis_folder(launch.data), std::ref(is_full)};
}

}  // namespace ringside
