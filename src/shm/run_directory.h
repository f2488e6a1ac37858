#pragma once

#include <filesystem>
#include <optional>

#include "base/address.h"
#include "base/descriptor.h"

namespace ringside {

/// The private tmpfs folder that holds a host's segments, wake-up FIFOs, locks and Redis socket.
///
/// The data directory points to it by the link `run`, which is how tools find a running host.
class RunDirectory {
public:
    /// For the processes of a host. Creates the folder at `location`, or else in /dev/shm under a name made
    /// from `data`. If `data` does not link to the folder, its files were another host's, and are discarded.
    static RunDirectory prepare(const std::filesystem::path& data,
                                const std::filesystem::path& location = {});

    /// For tools. Throws a Failure when no host has been started in `data`.
    static RunDirectory find(const std::filesystem::path& data);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::filesystem::path redis_socket() const { return path_ / "redis.sock"; }
    /// The folder with a file for each room of a room process.
    [[nodiscard]] std::filesystem::path journals(Address process) const {
        return path_ / (process.name() + ".rooms");
    }

    /// Takes the lock that a process holds for life. Throws a Failure if another process has it.
    [[nodiscard]] Descriptor lock(Address process) const;
    [[nodiscard]] bool is_locked(Address process) const;

    /// Throws a Failure unless its tmpfs has `bytes` free for `user`.
    void require_space(std::uintmax_t bytes, const std::string& user) const;

    /// Makes the data directory's link again, if it has been deleted.
    void restore_link() const;

    /// No process may be using the folder.
    void clear() const;
    /// Removes the folder and the link, after a clean stop.
    void remove() const;

private:
    RunDirectory(std::filesystem::path link, std::filesystem::path path)
        : link_(std::move(link)), path_(std::move(path)) {}

    std::filesystem::path link_;
    std::filesystem::path path_;
};

/// Throws the Failure that says that no host is running in `data`.
[[noreturn]] void fail_without_host(const std::filesystem::path& data);

/// Waits for the exclusive `flock` of a file or folder that exists, and holds it until the result is closed.
[[nodiscard]] Descriptor lock_path(const std::filesystem::path& path);

}  // namespace ringside
