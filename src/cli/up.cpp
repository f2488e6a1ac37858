#include <systemd/sd-daemon.h>

#include <algorithm>
#include <cerrno>

#include "base/error.h"
#include "base/log.h"
#include "cli/admin/admin_server.h"
#include "cli/commands.h"
#include "cli/host_state.h"
#include "cli/listeners.h"
#include "cli/preflight.h"
#include "cli/retry.h"
#include "cli/supervisor.h"
#include "cli/text.h"
#include "cli/world_entry.h"
#include "room/map_shelf.h"

namespace ringside {
namespace {

std::vector<Address> processes_of(const Config::Processes& counts) {
    std::vector<Address> processes;
    for (const Address process : all_addresses) {
        const std::array wanted{counts.gates, counts.logics, 1U, counts.rooms, 0U};
        if (process.index < wanted.at(static_cast<std::size_t>(process.role))) processes.push_back(process);
    }
    return processes;
}

template <class Addresses>
void require_gone(const Addresses& processes, const RunDirectory& run) {
    for (const Address process : processes) {
        if (outlast_the_dying([&] { return !run.is_locked(process); })) continue;
        throw Failure{
            fmt::format("{} is already running in this directory, started by hand or by systemd. "
                        "Stop it first; `ringside status` shows its pid",
                        process.name())};
    }
}

/// Whether shared memory survives from a run that did not stop cleanly, and this one can carry on with it.
bool can_resume(const RunDirectory& run, unsigned logics) {
    try {
        return Board::open(run).logics() == logics;
    } catch (const Failure&) {
        return false;
    }
}

void publish_host(const RunDirectory& run, const Board& board, const Config& config, const std::string& file,
                  const Catalog& catalog) {
    MapShelf::share(config, catalog, run.path(), MapShelf::Files::reread);
    publish_config(run, config);
    std::filesystem::remove(source_link(run));
    if (!file.empty()) point_link(source_link(run), std::filesystem::absolute(file));
    board.drain_deadline() = never;
    const RestartCounts restarts{run};
    for (const Address process : all_addresses) {
        if (run.is_locked(process)) continue;
        board.entry(process).pid = 0;
        board.entry(process).ready_epoch = 0;
        board.entry(process).drain_deadline = TimePoint{};
        restarts.reset(process, board);
    }
}

/// One run of a host. Constructing it makes every check that needs no process started.
class Host {
public:
    Host(const HostFlags& flags, const Catalog& catalog)
        : catalog_(catalog),
          config_(flags.configuration(catalog)),
          config_file_(flags.config_file),
          data_(std::filesystem::absolute(flags.directory)) {
        log::configure("up", log::Level::info, config_.log.json);
        check_listen(config_.listen);
        check_files(config_);
        check_http_ports(config_);
        raise_descriptor_limit(config_);
        check_io_uring();
        if (!config_.redis) redis_server_ = find_redis_server();
        create_data_directory(data_);
        lock_ = lock_data_directory(data_);
        listeners_ = claim_ports(config_.listen, config_.processes.gates);
        if (config_.redis) check_redis(*config_.redis);
    }

    void run(const RunDirectory& run) {
        require_gone(processes_of(config_.processes), run);
        const bool resumed = can_resume(run, config_.processes.logics);
        if (resumed) {
            log::info("the last run did not stop cleanly; carrying on with its shared memory");
        } else {
            require_gone(all_addresses, run);
            run.clear();
        }
        // What a failed start has made is of no use, but an earlier run's results may still be.
        keep_shared_memory_ = resumed;
        try {
            supervise(run);
        } catch (...) {
            if (!keep_shared_memory_) run.remove();
            throw;
        }
        if (!keep_shared_memory_) run.remove();
    }

private:
    void supervise(const RunDirectory& run) {
        const Board board = Board::open_or_create(run, config_.processes.logics);
        publish_host(run, board, config_, config_file_, catalog_);
        if (config_.redis) enter_world(config_, board.boot());
        // In a child, that path is this very build even after its file has been replaced.
        point_link(binary_link(run), "/proc/self/exe");

        Supervisor supervisor{run, board, config_.timeouts};
        if (!start(supervisor, run)) return supervisor.stop();
        keep_shared_memory_ = true;
        announce_ready();
        supervisor.serve([this](Address process) { return role_command(process); });

        ::sd_notify(0, "STOPPING=1");
        log::info("stopping; matches have {:g} s to end, or none after a second signal",
                  std::chrono::duration<double>{config_.timeouts.shutdown}.count());
        const std::optional<std::string> left = supervisor.drain();
        supervisor.stop();
        if (left) {
            throw Failure{
                fmt::format("stopped with {} left. They are kept in {}: start the host again to "
                            "finish them",
                            *left, run.path().string())};
        }
        if (config_.redis) leave_world(config_, board.boot());
        keep_shared_memory_ = false;
    }

    bool start(Supervisor& supervisor, const RunDirectory& run) {
        if (!config_.redis) {
            supervisor.add(RedisPulse::address, private_redis_command(redis_server_, data_, run));
            if (!supervisor.start()) return false;
            check_redis(redis_of(config_, run));
        }
        for (const Address process : processes_of(config_.processes)) {
            supervisor.add(process, role_command(process));
        }
        return supervisor.start();
    }

    [[nodiscard]] Command role_command(Address process) const {
        return {.program = data_ / "run/binary",
                .arguments = {program_invocation_name, std::string{name_of(process.role)}, "--dir", data_,
                              "--index", std::to_string(process.index)},
                .listeners = listeners_of(process)};
    }

    [[nodiscard]] std::vector<int> listeners_of(Address process) const {
        if (process.role != Role::gate) return {};
        const GateListeners& gate = listeners_.at(process.index);
        if (!gate.websocket) return {gate.tcp.get()};
        return {gate.tcp.get(), gate.websocket.get()};
    }

    void announce_ready() const {
        const std::optional<std::uint16_t> websocket = config_.listen.websocket_port;
        fmt::print("ready {} gates={} logics={} rooms={}{}\n",
                   host_and_port(config_.listen.address, config_.listen.port), config_.processes.gates,
                   config_.processes.logics, config_.processes.rooms,
                   websocket ? fmt::format(" websocket={}", *websocket) : "");
        std::fflush(stdout);
        ::sd_notify(0, "READY=1");
    }

    const Catalog& catalog_;
    Config config_;
    std::string config_file_;
    std::filesystem::path data_;
    std::filesystem::path redis_server_;
    Descriptor lock_;
    std::vector<GateListeners> listeners_;
    bool keep_shared_memory_ = true;
};

}  // namespace

int run_prepare(const HostFlags& flags, const Catalog& catalog) {
    log::configure("prepare");
    const Config config = flags.configuration(catalog);
    if (!config.redis) throw Failure{"without `up` there is no private Redis; name one with redis.url"};
    check_listen(config.listen);
    check_files(config);
    check_io_uring();
    create_data_directory(flags.directory);
    const RunDirectory run = prepare_run_directory(flags.directory, flags.run_directory);
    if (!can_resume(run, config.processes.logics)) {
        require_gone(all_addresses, run);
        run.clear();
    }
    const Board board = Board::open_or_create(run, config.processes.logics);
    enter_world(config, board.boot());
    publish_host(run, board, config, flags.config_file, catalog);
    point_link(binary_link(run), keep_binary(flags.directory, "/proc/self/exe"));
    return 0;
}

int run_up(const HostFlags& flags, const Catalog& catalog) {
    log::configure("up");
    Host host{flags, catalog};
    host.run(prepare_run_directory(flags.directory, flags.run_directory));
    return 0;
}

}  // namespace ringside
