#pragma once

#include <ringside/server.h>

#include <vector>

#include "config/config.h"
#include "shm/host_status.h"

/// What the commands of one host learn about each other through its data and run directories.
namespace ringside {

/// Creates the folder with mode 0700, unless it exists.
void create_data_directory(const std::filesystem::path& data);

/// As `RunDirectory::prepare`, which empties `location`, but refuses a folder that holds anyone else's files.
RunDirectory prepare_run_directory(const std::filesystem::path& data, const std::filesystem::path& location);

/// Takes the lock that `up` holds while it runs. Throws a Failure if another process has it.
[[nodiscard]] Descriptor lock_data_directory(const std::filesystem::path& data);

/// Whether another process, an `up`, holds that lock.
bool is_supervised(const std::filesystem::path& data);

/// Makes `up`, if it runs, look at the run directory now instead of within a second.
void wake_supervisor(const std::filesystem::path& data);

/// The configuration that the host runs with, for tools. See settings.h.
std::filesystem::path published_config(const RunDirectory& run);

/// The configuration's Redis, or else the private one.
RedisEndpoint redis_of(const Config& config, const RunDirectory& run);

/// The processes that run now, whoever started them.
std::vector<Address> live_processes(const RunDirectory& run, const HostStatus& host_status);

/// Whether a room process, running or not, has the file of any room.
bool has_journals(const RunDirectory& run, Address process);

std::uint64_t sum_of(Gauge gauge, const std::vector<Address>& processes, const HostStatus& host_status);

/// For tools. Throws a Failure when no process runs in `directory`.
struct RunningHost {
    explicit RunningHost(const std::string& directory);

    RunDirectory run;
    HostStatus host_status;
    std::vector<Address> live;
};

/// Says what a stop of these processes would cut short, if anything.
std::optional<std::string> unfinished_work(const std::vector<Address>& processes,
                                           const HostStatus& host_status);

/// The time that a drain allows when it lets every match end. No match may last as long.
inline constexpr Millis no_time_limit = 365 * 24h;

/// Drains the host, unless it is draining already with an earlier deadline. Returns the deadline that holds.
TimePoint drain_by(const HostStatus& host_status, TimePoint deadline);

/// The link to the program that each process is started from.
inline std::filesystem::path binary_link(const RunDirectory& run) { return run.path() / "binary"; }
inline std::filesystem::path admin_socket(const RunDirectory& run) { return run.path() / "admin.sock"; }

/// The lock that a reload or an upgrade holds while it runs. Empty if another has it.
[[nodiscard]] Descriptor try_lock_restarts(const RunDirectory& run);

/// Replaces the link atomically, so that it is never missing.
void point_link(const std::filesystem::path& link, const std::filesystem::path& target);

/// Replaces this process with `program`. `arguments` start with argv[0]. It returns only on a failure.
void execute(const std::filesystem::path& program, std::vector<std::string> arguments);

/// Copies a program into the data directory, where no package manager replaces it.
std::filesystem::path keep_binary(const std::filesystem::path& data, const std::filesystem::path& program);

/// Epochs rise for as long as the shared memory lasts, but restarts are counted from the latest `up`.
class RestartCounts {
public:
    explicit RestartCounts(const RunDirectory& run);

    /// The next start of `process` is its first.
    void reset(Address process, const HostStatus& host_status) const;
    [[nodiscard]] std::uint32_t of(Address process, const HostStatus& host_status) const;

private:
    using EarlierEpochs = std::array<std::atomic<std::uint32_t>, address_slots>;

    Segment segment_;
};

}  // namespace ringside
