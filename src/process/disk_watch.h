#pragma once

#include <atomic>
#include <thread>

#include "process/launch.h"

namespace ringside {

/// Where the private Redis, and the one that the package runs, keep their files.
inline std::filesystem::path redis_folder(const std::filesystem::path& data) { return data / "redis"; }

/// The cause and the fix, if the disk of `folder` is full.
std::optional<std::string> full_disk(const std::filesystem::path& folder);

/// Watches the disk of the host's own Redis, and logs when it fills and when it has space again.
/// Redis cannot report that: it notices only at the next write, and then exits.
///
/// The watch has a thread of its own, because a failing disk can block any call.
class DiskWatch {
public:
    DiskWatch(const Launch& launch, std::atomic<bool>& is_full);

private:
    std::jthread thread_;
};

}  // namespace ringside
