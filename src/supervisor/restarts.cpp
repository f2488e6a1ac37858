#include "supervisor/restarts.h"

#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "admin/admin_client.h"
#include "base/error.h"
#include "supervisor/settings.h"

namespace ringside::admin {
namespace {

constexpr Duration start_timeout = 6s;

}  // namespace

Descriptor lock_restarts(const RunDirectory& run) {
    Descriptor lock = try_lock_restarts(run);
    if (!lock) throw Failure{"another reload or upgrade is under way"};
    return lock;
}

std::vector<Address> restart_order(const RunningHost& host, std::initializer_list<Role> roles) {
    std::vector<Address> order;
    const std::vector<Address> live = live_processes(host.run, host.host_status);
    for (const Role role : roles) {
        std::ranges::copy_if(live, std::back_inserter(order),
                             [&](Address process) { return process.role == role; });
    }
    return order;
}

bool await_successor(const RunningHost& host, Address process, std::uint32_t epoch, Duration trial) {
    const ProcessEntry& entry = host.host_status.entry(process);
    for (const TimePoint deadline = Clock::now() + start_timeout; entry.epoch == epoch || !entry.is_ready();
         std::this_thread::sleep_for(5ms)) {
        if (Clock::now() > deadline) return false;
    }
    const std::uint32_t successor = entry.epoch;
    std::this_thread::sleep_for(trial);
    return entry.epoch == successor && host.run.is_locked(process);
}

bool restart(const RunningHost& host, Address process, Duration trial) {
    ProcessEntry& entry = host.host_status.entry(process);
    const std::uint32_t before = entry.epoch;
    // If a room process was started by hand, nothing would start it again unless `up` adopts it.
    if (ProcessEntry::Wish none{}; process.role == Role::room)
        entry.wish.compare_exchange_strong(none, ProcessEntry::Wish::added);
    if (const int pid = entry.pid; pid != 0 && host.run.is_locked(process)) ::kill(pid, SIGUSR2);
    return await_successor(host, process, before, trial);
}

void fail_after_going_back(const RunningHost& host, const std::string& cause, bool is_back,
                           std::string_view advice) {
    const std::string what =
        cause + ", so the host went back" + (is_back ? "" : ", and not every process has returned");
    note_change(host.run, "failed: " + what);
    throw Failure{fmt::format("{}. {}", what, advice)};
}

}  // namespace ringside::admin
