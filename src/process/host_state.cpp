#include "process/host_state.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <csignal>

#include "base/error.h"
#include "base/retry.h"

namespace ringside {
namespace {

// A record lock, unlike flock, is not inherited by children, and can be asked about without taking it.
constexpr struct flock whole_file{.l_type = F_WRLCK, .l_whence = SEEK_SET};

std::filesystem::path lock_file(const std::filesystem::path& data) { return data / "up.lock"; }

std::optional<int> lock_holder(const Descriptor& file) {
    struct flock holder = whole_file;
    if (::fcntl(file.get(), F_GETLK, &holder) != 0 || holder.l_type == F_UNLCK) return std::nullopt;
    return holder.l_pid;
}

std::optional<int> supervisor_of(const std::filesystem::path& data) {
    return lock_holder(Descriptor{::open(lock_file(data).c_str(), O_RDONLY | O_CLOEXEC)});
}

}  // namespace

void create_data_directory(const std::filesystem::path& data) {
    const mode_t usual = ::umask(S_IRWXG | S_IRWXO);
    std::error_code error;
    std::filesystem::create_directories(data, error);
    ::umask(usual);
    if (error) {
        throw Failure{
            fmt::format("cannot create the data directory {}: {}. Give --dir a folder that this "
                        "user can write",
                        data.string(), error.message())};
    }
}

RunDirectory prepare_run_directory(const std::filesystem::path& data, const std::filesystem::path& location) {
    namespace fs = std::filesystem;
    std::error_code unlinked;
    if (fs::is_directory(location) && !fs::is_empty(location) &&
        !fs::equivalent(data / "run", location, unlinked)) {
        throw Failure{
            fmt::format("{} holds files that are not this host's. Give --run-dir a new or empty folder",
                        location.string())};
    }
    return RunDirectory::prepare(data, location);
}

Descriptor lock_data_directory(const std::filesystem::path& data) {
    Descriptor file{::open(lock_file(data).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)};
    if (!file) fail_with_errno("the data directory " + data.string() + " must be writable by this user");
    if (retry_briefly([&] { return ::fcntl(file.get(), F_SETLK, &whole_file) == 0; })) return file;

    const std::optional<int> holder = lock_holder(file);
    if (!holder) fail_with_errno("cannot lock " + lock_file(data).string());
    throw Failure{
        fmt::format("another `ringside up` (pid {}) is already running in {}. Stop it, or give this "
                    "one another --dir",
                    *holder, data.string())};
}

bool is_supervised(const std::filesystem::path& data) { return supervisor_of(data).has_value(); }

void wake_supervisor(const std::filesystem::path& data) {
    // The pid is 0 if `up` runs in another namespace.
    if (const int pid = supervisor_of(data).value_or(0); pid > 0) ::kill(pid, SIGCHLD);
}

std::filesystem::path published_config(const RunDirectory& run) { return run.path() / "config.toml"; }

RedisEndpoint redis_of(const Config& config, const RunDirectory& run) {
    return config.redis.value_or(RedisEndpoint{.unix_socket = run.redis_socket()});
}

std::vector<Address> live_processes(const RunDirectory& run, const HostStatus& host_status) {
    std::vector<Address> live;
    for (const Address process : all_addresses) {
        if (host_status.entry(process).pid != 0 && run.is_locked(process)) live.push_back(process);
    }
    return live;
}

bool has_journals(const RunDirectory& run, Address process) {
    std::error_code missing;
    return !std::filesystem::is_empty(run.journals(process), missing) && !missing;
}

std::uint64_t sum_of(Gauge gauge, const std::vector<Address>& processes, const HostStatus& host_status) {
    std::uint64_t sum = 0;
    for (const Address process : processes) sum += host_status.entry(process).gauges.get(gauge);
    return sum;
}

std::optional<std::string> unfinished_work(const std::vector<Address>& processes,
                                           const HostStatus& host_status) {
    const std::uint64_t rooms = sum_of(Gauge::rooms, processes, host_status);
    const std::uint64_t results = sum_of(Gauge::unconfirmed_results, processes, host_status);
    const std::uint64_t escrows = sum_of(Gauge::open_escrows, processes, host_status);
    if (rooms + results + escrows == 0) return std::nullopt;
    return fmt::format("{} rooms, {} unconfirmed results and {} open escrows", rooms, results, escrows);
}

TimePoint drain_by(const HostStatus& host_status, TimePoint deadline) {
    const TimePoint earliest = std::min(host_status.drain_deadline().load(), deadline);
    host_status.drain_deadline() = earliest;
    return earliest;
}

RunningHost::RunningHost(const std::string& directory)
    : run(RunDirectory::find(directory)),
      host_status(HostStatus::open(run)),
      live(live_processes(run, host_status)) {
    if (live.empty()) fail_without_host(directory);
}

Descriptor try_lock_restarts(const RunDirectory& run) {
    Descriptor lock{::open((run.path() / "restarts.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    return lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Descriptor{};
}

void point_link(const std::filesystem::path& link, const std::filesystem::path& target) {
    const std::filesystem::path draft = link.string() + ".new";
    std::filesystem::remove(draft);
    std::filesystem::create_symlink(target, draft);
    std::filesystem::rename(draft, link);
}

void execute(const std::filesystem::path& program, std::vector<std::string> arguments) {
    std::vector<char*> argv(arguments.size() + 1);
    std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
    ::execv(program.c_str(), argv.data());
}

std::filesystem::path keep_binary(const std::filesystem::path& data, const std::filesystem::path& program) {
    namespace fs = std::filesystem;
    const fs::path folder = fs::absolute(data) / "bin";
    fs::create_directories(folder);
    std::error_code unlinked;
    const fs::path in_use = fs::read_symlink(data / "run/binary", unlinked);
    // The two names are used in turn. A process that still runs the removed file is not affected.
    const fs::path kept = folder / (in_use == folder / "a" ? "b" : "a");
    fs::remove(kept);
    fs::copy_file(program, kept);
    return kept;
}

RestartCounts::RestartCounts(const RunDirectory& run)
    : segment_(Segment::open_or_create(run.path() / "earlier-epochs", sizeof(EarlierEpochs))) {}

void RestartCounts::reset(Address process, const HostStatus& host_status) const {
    segment_.as<EarlierEpochs>().at(process.slot()) = host_status.entry(process).epoch.load();
}

std::uint32_t RestartCounts::of(Address process, const HostStatus& host_status) const {
    const std::uint32_t earlier = segment_.as<EarlierEpochs>().at(process.slot());
    return std::max(host_status.entry(process).epoch - earlier, 1U) - 1;
}

}  // namespace ringside
