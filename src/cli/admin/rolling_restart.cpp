// Reloads and upgrades. Both restart processes one at a time, which ends no match.

#include <fmt/core.h>

#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/io.hpp>
#include <csignal>
#include <thread>

#include "base/error.h"
#include "cli/admin/host_commands.h"
#include "cli/admin/reload_report.h"
#include "cli/config_file.h"
#include "cli/room_binary.h"
#include "cli/settings.h"
#include "room/replay_file.h"

namespace ringside::admin {
namespace {

namespace fs = std::filesystem;

constexpr Duration start_patience = 6s;
constexpr Duration first_probation = 1s;
constexpr Duration probation = 100ms;

Descriptor lock_restarts(const RunDirectory& run) {
    Descriptor lock = try_lock_restarts(run);
    if (!lock) throw Failure{"another reload or upgrade is under way"};
    return lock;
}

/// The processes of these roles that run now, in that order.
std::vector<Address> restart_order(const RunningHost& host, std::initializer_list<Role> roles) {
    std::vector<Address> order;
    const std::vector<Address> live = live_processes(host.run, host.board);
    for (const Role role : roles) {
        std::ranges::copy_if(live, std::back_inserter(order),
                             [&](Address process) { return process.role == role; });
    }
    return order;
}

/// False unless the process that follows `epoch` becomes ready, and stays so for `trial`.
bool await_successor(const RunningHost& host, Address process, std::uint32_t epoch, Duration trial) {
    const ProcessEntry& entry = host.board.entry(process);
    for (const TimePoint deadline = Clock::now() + start_patience; entry.epoch == epoch || !entry.is_ready();
         std::this_thread::sleep_for(5ms)) {
        if (Clock::now() > deadline) return false;
    }
    const std::uint32_t successor = entry.epoch;
    std::this_thread::sleep_for(trial);
    return entry.epoch == successor && host.run.is_locked(process);
}

bool restart(const RunningHost& host, Address process, Duration trial) {
    ProcessEntry& entry = host.board.entry(process);
    const std::uint32_t before = entry.epoch;
    // If a room process was started by hand, nothing would start it again unless `up` adopts it.
    if (ProcessEntry::Wish none{}; process.role == Role::room)
        entry.wish.compare_exchange_strong(none, ProcessEntry::Wish::added);
    if (const int pid = entry.pid; pid != 0 && host.run.is_locked(process)) ::kill(pid, SIGUSR2);
    return await_successor(host, process, before, trial);
}

[[noreturn]] void fail_after_going_back(const RunningHost& host, Address culprit, bool is_back) {
    const std::string what =
        fmt::format("{} did not come up healthy, so the host went back{}", culprit.name(),
                    is_back ? "" : ", and not every process has returned");
    note_change(host.run, "failed: " + what);
    throw Failure{what + ". See its log, and check that Redis answers"};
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
        fail_after_going_back(host, *process, is_back);
    }
}

/// Restarts each process that uses the modes, and commits the draft if all of them come up healthy.
void try_settings(const RunningHost& host, std::unique_ptr<SettingsDraft> draft) {
    draft->begin_trial();
    std::map<Address, std::uint32_t> epochs;
    const auto next_process = [&]() -> std::optional<Address> {
        // It looks again each time, since a process that was starting may have read the old settings.
        for (const Address process : restart_order(host, {Role::room, Role::match, Role::logic})) {
            if (!epochs.contains(process)) return process;
        }
        return std::nullopt;
    };
    while (const std::optional<Address> process = next_process()) {
        const bool is_healthy = restart(host, *process, probation);
        epochs[*process] = host.board.entry(*process).epoch;
        if (is_healthy) continue;
        // Those that have taken the draft now restart by themselves, just as if this command had been killed.
        draft.reset();
        bool is_back = true;
        for (const auto& [tried, epoch] : epochs)
            is_back = await_successor(host, tried, epoch, probation) && is_back;
        fail_after_going_back(host, *process, is_back);
    }
    draft->commit();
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

/// Pins the room processes whose matches `build` could not carry on, and no others.
void pin_rooms_against(const Json& build, const RunningHost& host, const std::string& directory) {
    for (const Address process : live_processes(host.run, host.board)) {
        // Each is asked, since an interrupted upgrade leaves them on different binaries.
        const Json running = process.role == Role::room ? build_of(host, process) : Json{};
        if (running.is_null()) continue;
        if (can_restore_rooms(build, running)) {
            unpin_room_binary(directory, process);
        } else {
            pin_room_binary(directory, process, host.board.entry(process).pid);
        }
    }
}

/// Drains a room process until it is destroyed, or this command is interrupted. If the command is killed, the
/// janitor ends the drain.
class PassingDrain {
public:
    PassingDrain(ProcessEntry& entry, TimePoint until) {
        drained = &entry;
        on_interruption([](int number) {
            drained->end_upgrade_drain();
            ::_exit(128 + number);
        });
        entry.begin_upgrade_drain(until);
    }
    PassingDrain(const PassingDrain&) = delete;
    ~PassingDrain() {
        drained->end_upgrade_drain();
        on_interruption(SIG_DFL);
    }

private:
    static void on_interruption(void (*handler)(int)) {
        for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(number, handler);
    }

    static inline ProcessEntry* drained = nullptr;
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
    Settings settings = current_settings(host.run);
    if (!file.empty()) settings.source = fs::absolute(file);
    if (settings.source.empty()) throw Failure{"the host was started with no file. Name one with --config"};
    const Config old = read_config(published_config(host.run), catalog);
    const Config wanted = read_config(settings.source, catalog);

    Config next = old;
    next.modes = wanted.modes;
    settings.config = config_as_toml(next, Secrets::shown);
    auto draft = std::make_unique<SettingsDraft>(host.run, settings);
    const Json report = reload_report({old, current_maps(host.run, old, catalog)},
                                      {wanted, draft->prepare_maps(wanted, catalog)}, settings.flagged_keys);
    try_settings(host, std::move(draft));
    wake_supervisor(directory);
    note_change(host.run, "reloaded the modes and maps from " + settings.source.string());
    return report;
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
    const auto switch_to = [&](const fs::path& program, const Json& its_build) {
        pin_rooms_against(its_build, host, directory);
        point_link(binary_link(host.run), program);
        // A room process may have restarted just before the link moved.
        pin_rooms_against(its_build, host, directory);
    };
    switch_to(new_binary, build);
    bool has_drained = false;
    const auto restart_one = [&](Address process, Duration trial) {
        if (!is_room_binary_pinned(directory, process)) return restart(host, process, trial);
        has_drained = true;
        const PassingDrain drain{host.board.entry(process), Clock::now() + grace};
        fmt::print(stderr, "A game has changed, so {} first plays out its matches, {}.\n", process.name(),
                   describe_grace(grace));
        await_empty(host, process);
        unpin_room_binary(directory, process);
        return restart(host, process, trial);
    };
    // Match has no state and gates have clients to resume, so they go first and last.
    std::vector<Address> order = restart_order(host, {Role::match, Role::logic, Role::room, Role::gate});
    // Such a room process ends with its matches, so it never needs the new binary.
    std::erase_if(order, [&](Address process) {
        return host.board.entry(process).wish == ProcessEntry::Wish::removed_once_empty;
    });
    roll(host, order, [&] { switch_to(old_binary, old_build); }, restart_one);
    note_change(host.run, "finished the upgrade");
    return {{"restarted", order.size()}, {"drained_rooms", has_drained}};
}

}  // namespace ringside::admin
