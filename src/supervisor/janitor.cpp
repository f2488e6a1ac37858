#include "supervisor/janitor.h"

#include <condition_variable>

#include "base/background.h"
#include "base/log.h"
#include "supervisor/settings.h"

namespace ringside {
namespace {

namespace fs = std::filesystem;

constexpr Duration sweep_interval = 2s;
/// Logic refunds the players of a missing room process about 3 s after `timeouts.watchdog_s`.
constexpr Duration refund_time = 6s;

class Janitor {
public:
    Janitor(const RunDirectory& run, const Config::Timeouts& timeouts)
        : run_(run), host_status_(HostStatus::open(run)), lost_after_(timeouts.watchdog + refund_time) {}

    void sweep() {
        const TimePoint now = Clock::now();
        watch_logic(now);
        for (unsigned index = 0; index < max_room_servers; ++index) {
            const Address process = Address::room(index);
            if (is_lost(process, now)) remove_rooms_of(process);
            end_drain_of_killed_upgrade(host_status_.entry(process));
        }
        remove_unused_settings(run_);
    }

private:
    /// Until logic has refunded their players, the rooms of a missing process could still be carried on.
    void watch_logic(TimePoint now) {
        std::uint64_t starts = 0;
        for (unsigned index = 0; index < host_status_.logics(); ++index) {
            const ProcessEntry& entry = host_status_.entry(Address::logic(index));
            starts += entry.epoch;
            if (!entry.is_ready() || now - entry.alive_at.load() > sweep_interval) logic_steady_since_ = now;
        }
        if (logic_starts_ != starts) logic_steady_since_ = now;
        logic_starts_ = starts;
    }

    [[nodiscard]] bool is_lost(Address process, TimePoint now) const {
        const ProcessEntry& entry = host_status_.entry(process);
        return entry.epoch != 0 && now - std::max(entry.alive_at.load(), logic_steady_since_) > lost_after_ &&
               fs::exists(run_.journals(process)) && !run_.is_locked(process);
    }

    void remove_rooms_of(Address process) const {
        // Holding the process's lock keeps a successor from starting while half of the files are gone.
        const Descriptor lock = run_.lock(process);
        leave_settings(run_, process);
        const std::uintmax_t rooms = fs::remove_all(run_.journals(process)) - 1;
        Gauges& gauges = host_status_.entry(process).gauges;
        gauges.set(Gauge::rooms, 0);
        gauges.set(Gauge::unconfirmed_results, 0);
        if (rooms != 0)
            log::warning("{} is gone; freed the files of its {} lost rooms", process.name(), rooms);
    }

    void end_drain_of_killed_upgrade(ProcessEntry& entry) const {
        if (!entry.is_drained_by_upgrade) return;
        if (const Descriptor no_upgrade_runs = try_lock_restarts(run_)) entry.end_upgrade_drain();
    }

    const RunDirectory& run_;
    HostStatus host_status_;
    Duration lost_after_;
    std::uint64_t logic_starts_ = 0;
    TimePoint logic_steady_since_ = Clock::now();
};

}  // namespace

std::jthread start_janitor(const RunDirectory& run, const Config::Timeouts& timeouts) {
    return start_in_background([janitor = Janitor{run, timeouts}](const std::stop_token& stop) mutable {
        std::mutex mutex;
        std::unique_lock lock{mutex};
        std::condition_variable_any alarm;
        while (!alarm.wait_for(lock, stop, sweep_interval, [&] { return stop.stop_requested(); })) {
            try {
                janitor.sweep();
            } catch (const std::exception& error) {
                log::warning("cannot tidy the run directory: {}", error.what());
            }
        }
    });
}

}  // namespace ringside
