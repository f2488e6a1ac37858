// Reloads and upgrades. Both restart processes one at a time, which ends no match.

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/io.hpp>
#include <csignal>
#include <thread>

#include "base/error.h"
#include "cli/admin/host_commands.h"
#include "cli/config_file.h"
#include "room/map_shelf.h"
#include "room/replay_file.h"

namespace ringside::admin {
namespace {

namespace fs = std::filesystem;

constexpr Duration start_patience = 6s;
constexpr Duration first_probation = 1s;
constexpr Duration probation = 100ms;

Descriptor lock_restarts(const RunDirectory& run) {
    Descriptor lock{::open((run.path() / "restarts.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)};
    if (!lock || ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
        throw Failure{"another reload or upgrade is under way"};
    return lock;
}

/// Match has no state and gates have clients to resume, so they go first and last.
std::vector<Address> restart_order(const RunningHost& host, std::initializer_list<Role> roles) {
    std::vector<Address> order;
    for (const Role role : roles)
        std::ranges::copy_if(host.live, std::back_inserter(order),
                             [&](Address process) { return process.role == role; });
    return order;
}

/// False unless its successor becomes ready, and stays so for `trial`.
bool restart(const RunningHost& host, Address process, Duration trial) {
    const ProcessEntry& entry = host.board.entry(process);
    const std::uint32_t before = entry.epoch;
    if (const int pid = entry.pid; pid != 0 && host.run.is_locked(process)) ::kill(pid, SIGUSR2);
    for (const TimePoint deadline = Clock::now() + start_patience; entry.epoch == before || !entry.is_ready();
         std::this_thread::sleep_for(5ms)) {
        if (Clock::now() > deadline) return false;
    }
    const std::uint32_t successor = entry.epoch;
    std::this_thread::sleep_for(trial);
    return entry.epoch == successor && host.run.is_locked(process);
}

/// Restarts each in turn. If one fails, `undo` is called, and those so far are restarted again.
void roll(const RunningHost& host, const std::vector<Address>& order, const std::function<void()>& undo,
          const std::function<bool(Address, Duration)>& restart_one) {
    for (auto process = order.begin(); process != order.end(); ++process) {
        if (restart_one(*process, process == order.begin() ? first_probation : probation)) continue;
        undo();
        bool is_back = true;
        for (const Address again : std::span{order.begin(), process + 1})
            is_back = restart_one(again, probation) && is_back;
        const std::string what =
            fmt::format("{} did not come up healthy, so the host went back{}", process->name(),
                        is_back ? "" : ", and not every process has returned");
        note_change(host.run, "failed: " + what);
        throw Failure{what + ". See its log, and check that Redis answers"};
    }
}

/// The program's JSON, or null.
Json output_of(const fs::path& program, const std::vector<std::string>& arguments) try {
    boost::process::ipstream output;
    boost::process::child child{program.string(), boost::process::args(arguments),
                                boost::process::std_out > output};
    const Json answer = Json::parse(output, nullptr, false);
    child.wait();
    return child.exit_code() == 0 && answer.is_object() ? answer : Json{};
} catch (const std::system_error&) {
    return {};
}

/// Null unless it is running.
Json build_of(const RunningHost& host, Address process) {
    if (!host.run.is_locked(process)) return {};
    return output_of(fmt::format("/proc/{}/exe", host.board.entry(process).pid.load()), {"describe"});
}

bool can_restore_rooms(const Json& build, const Json& earlier) {
    for (const auto& game : earlier["games"].items()) {
        if (build["games"].value(game.key(), Json{}) != game.value()) return false;
    }
    return build["room_format"] == earlier["room_format"];
}

/// Drains a room process until it is destroyed, or this command is interrupted.
class PassingDrain {
public:
    PassingDrain(std::atomic<TimePoint>& deadline, TimePoint until) {
        shared = &deadline;
        earlier = deadline;
        on_interruption([](int number) {
            shared->store(earlier);
            ::_exit(128 + number);
        });
        deadline = until;
    }
    PassingDrain(const PassingDrain&) = delete;
    ~PassingDrain() {
        shared->store(earlier);
        on_interruption(SIG_DFL);
    }

private:
    static void on_interruption(void (*handler)(int)) {
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, handler);
    }

    static inline std::atomic<TimePoint>* shared = nullptr;
    static inline TimePoint earlier;
};

}  // namespace

Json describe_build(const Catalog& catalog) {
    Json build{{"layout", layout_version}, {"room_format", replay_format}, {"games", Json::object()}};
    for (const auto& [name, game] : catalog.games) build["games"][name] = game.version;
    return build;
}

Json reload_modes(const std::string& directory, const std::string& file, const Catalog& catalog) {
    const RunningHost host{directory};
    const Descriptor lock = lock_restarts(host.run);
    if (file.empty() && !fs::is_symlink(source_link(host.run)))
        throw Failure{"the host was started with no file. Name one with --config"};
    const fs::path source = file.empty() ? fs::read_symlink(source_link(host.run)) : fs::absolute(file);
    const Config old = read_config(published_config(host.run), catalog);
    const Config wanted = read_config(source, catalog);
    // Every map is tried before any is replaced.
    MapShelf::load(wanted, catalog);

    Config next = old;
    next.modes = wanted.modes;
    MapShelf::share(next, catalog, host.run.path(), MapShelf::Files::reread);
    publish_config(host.run, next);
    roll(
        host, restart_order(host, {Role::room, Role::match, Role::logic}),
        [&] { publish_config(host.run, old); },
        [&](Address process, Duration) { return restart(host, process, probation); });
    point_link(source_link(host.run), source);
    note_change(host.run, "reloaded the modes and maps from " + source.string());
    Json done{{"modes", Json::array()},
              {"note", "keys outside [modes] take effect at the host's next start"}};
    for (const auto& [name, mode] : next.modes) done["modes"].push_back(name);
    return done;
}

Json upgrade_host(const std::string& directory, const std::string& binary, Millis grace) {
    const RunningHost host{directory};
    const Descriptor lock = lock_restarts(host.run);
    if (!fs::is_symlink(binary_link(host.run)))
        throw Failure{
            "this host was started by neither `up` nor `prepare`, so nothing would restart its processes"};
    const Json old_build = build_of(host, Address::match());
    if (old_build.is_null()) throw Failure{"the match process is not running. See `ringside status`"};
    const Json build = output_of(fs::canonical(binary), {"describe"});
    if (!build.contains("games")) throw Failure{binary + " is not a Ringside server that runs here"};
    if (build["layout"] != old_build["layout"]) {
        throw Failure{
            fmt::format("it has shared-memory layout {}, and the host has {}. Drain the host, stop it, and "
                        "start it on the new binary",
                        build["layout"].dump(), old_build["layout"].dump())};
    }
    for (const auto& game : old_build["games"].items()) {
        if (binary == own_binary && !build["games"].contains(game.key())) {
            throw Failure{"this binary lacks the host's game " + game.key() +
                          ". Upgrade with your own server, or name this one with --binary"};
        }
    }
    if (output_of(fs::canonical(binary), {"check-config", "--json", published_config(host.run)}).is_null())
        throw Failure{"the new binary refuses the host's configuration, as it says above"};

    const fs::path old_binary = fs::read_symlink(binary_link(host.run));
    const fs::path new_binary = keep_binary(directory, binary);
    note_change(host.run, "began an upgrade to " + fs::canonical(binary).string());
    point_link(binary_link(host.run), new_binary);
    const Json* wanted = &build;
    bool has_drained = false;
    const auto restart_one = [&](Address process, Duration trial) {
        // Each is asked, since an interrupted upgrade leaves them on different binaries.
        const Json running = process.role == Role::room ? build_of(host, process) : Json{};
        if (running.is_null() || can_restore_rooms(*wanted, running)) return restart(host, process, trial);
        has_drained = true;
        const TimePoint deadline = Clock::now() + grace;
        const PassingDrain drain{host.board.entry(process).drain_deadline, deadline};
        fmt::print(stderr, "A game has changed, so {} first plays out its matches, for up to {} s.\n",
                   process.name(), grace / 1s);
        await_empty(host, process, deadline);
        return restart(host, process, trial);
    };
    const auto undo = [&] {
        point_link(binary_link(host.run), old_binary);
        wanted = &old_build;
    };
    const std::vector<Address> order =
        restart_order(host, {Role::match, Role::logic, Role::room, Role::gate});
    roll(host, order, undo, restart_one);
    note_change(host.run, "finished the upgrade");
    return {{"restarted", order.size()}, {"drained_rooms", has_drained}};
}

}  // namespace ringside::admin
