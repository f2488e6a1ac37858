#include "shm/run_directory.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <cerrno>
#include <thread>

#include "base/bytes.h"
#include "base/error.h"
#include "base/time.h"

namespace ringside {
namespace {

namespace fs = std::filesystem;

// A killed process lets go of its lock a moment after the signal, and `is_locked` holds it for an instant.
constexpr Duration lock_timeout = 1s;

fs::path default_location(const fs::path& data) {
    const std::string name = fs::canonical(data).string();
    std::array<std::uint8_t, crypto_generichash_BYTES_MIN> hash{};
    crypto_generichash(hash.data(), hash.size(), bytes_of(name).data(), name.size(), nullptr, 0);
    return fmt::format("/dev/shm/ringside-{}-{:016x}", ::geteuid(), read_object<std::uint64_t>(hash));
}

void make_private_tmpfs_folder(const fs::path& path) {
    if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST)
        fail_with_errno("cannot create " + path.string());
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0) fail_with_errno("cannot inspect " + path.string());
    if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() || (status.st_mode & 077) != 0) {
        throw Failure{path.string() +
                      " must be a folder of this user's, with mode 0700. Remove it or correct it."};
    }
    struct statfs filesystem{};
    if (::statfs(path.c_str(), &filesystem) != 0 || filesystem.f_type != TMPFS_MAGIC) {
        throw Failure{path.string() +
                      " is not on tmpfs. Choose a folder under /run or /dev/shm with --run-dir."};
    }
}

Descriptor open_lock(const fs::path& folder, Address process, int flags) {
    return Descriptor{::open((folder / (process.name() + ".lock")).c_str(), flags | O_CLOEXEC, 0600)};
}

}  // namespace

RunDirectory RunDirectory::prepare(const fs::path& data, const fs::path& location) {
    if (!fs::is_directory(data))
        throw Failure{data.string() + " is not a folder. Create it, or correct --dir."};
    RunDirectory run{fs::absolute(data) / "run",
                     location.empty() ? default_location(data) : fs::absolute(location)};
    make_private_tmpfs_folder(run.path_);

    // Processes may start together, and only the first may find the link missing.
    const Descriptor lock = lock_path(run.path_);
    if (std::error_code missing; fs::read_symlink(run.link_, missing) != run.path_) {
        for (const Address process : all_addresses) {
            if (run.is_locked(process)) {
                throw Failure{fmt::format("{} of another host still runs in {}. Stop that host first.",
                                          process.name(), run.path_.string())};
            }
        }
        run.clear();
        if (fs::is_symlink(run.link_)) fs::remove(run.link_);
        if (::symlink(run.path_.c_str(), run.link_.c_str()) != 0) {
            fail_with_errno("cannot create the link " + run.link_.string());
        }
    }
    return run;
}

RunDirectory RunDirectory::find(const fs::path& data) {
    const fs::path link = fs::absolute(data) / "run";
    std::error_code error;
    const fs::path path = fs::canonical(link, error);
    if (error == std::errc::permission_denied) {
        throw Failure{
            fmt::format("cannot open {}: permission denied. Run this as the host's user.", link.string())};
    }
    if (error) fail_without_host(data);
    return {link, path};
}

Descriptor RunDirectory::lock(Address process) const {
    Descriptor file = open_lock(path_, process, O_RDWR | O_CREAT);
    if (!file) fail_with_errno("cannot open the lock of " + process.name());
    const TimePoint deadline = Clock::now() + lock_timeout;
    while (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) {
        if (Clock::now() > deadline) {
            throw Failure{process.name() + " is already running on this host. Stop it" +
                          (max_processes(process.role) > 1 ? ", or choose another --index." : ".")};
        }
        std::this_thread::sleep_for(1ms);
    }
    return file;
}

bool RunDirectory::is_locked(Address process) const {
    const Descriptor file = open_lock(path_, process, O_RDONLY);
    if (!file) return errno != ENOENT;
    return ::flock(file.get(), LOCK_SH | LOCK_NB) != 0;
}

void RunDirectory::require_space(std::uintmax_t bytes, const std::string& user) const {
    const fs::space_info space = fs::space(path_);
    // A tmpfs with no limit reports a size of zero.
    if (space.capacity == 0 || space.available >= bytes) return;
    throw Failure{
        fmt::format("{} needs {} KiB of shared memory, and the tmpfs of {} has only {} KiB free. Free some "
                    "space there, or enlarge it with `mount -o remount,size=...`",
                    user, bytes / 1024, path_.string(), space.available / 1024)};
}

void RunDirectory::restore_link() const {
    std::error_code exists_already;
    fs::create_symlink(path_, link_, exists_already);
}

void RunDirectory::clear() const {
    std::error_code deleted;
    for (const fs::directory_entry& entry : fs::directory_iterator{path_, deleted})
        fs::remove_all(entry.path());
}

void RunDirectory::remove() const {
    clear();
    // Under systemd the folder itself belongs to the service manager.
    std::error_code kept;
    fs::remove(path_, kept);
    fs::remove(link_);
}

void fail_without_host(const fs::path& data) {
    throw Failure{fmt::format(
        "no host is running in {0}. Start ringside.target, or run: ringside up --dir {0}", data.string())};
}

Descriptor lock_path(const fs::path& path) {
    Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    if (!file || TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX)) != 0)
        fail_with_errno("cannot lock " + path.string());
    return file;
}

}  // namespace ringside
