#include <fmt/format.h>
#include <sys/eventfd.h>

#include <future>

#include "base/error.h"
#include "match/host_router.h"
#include "persist/redis/client.h"
#include "process/disk_watch.h"
#include "process/process.h"

namespace ringside {
namespace {

constexpr Duration desk_patience = 2s;

/// Carries other threads' calls to the loop.
class LoopAdminCommands final : public AdminCommands {
public:
    LoopAdminCommands(Process& process, AdminCommands& desk) : desk_(desk) {
        process.watch(waker_.get(), [this] {
            eventfd_t ignored = 0;
            ::eventfd_read(waker_.get(), &ignored);
            const std::scoped_lock lock{mutex_};
            for (const auto& job : std::exchange(jobs_, {})) job();
        });
    }

    std::vector<RoomSummary> list_rooms() override {
        return ask([this] { return desk_.list_rooms(); });
    }
    void gather_rooms(std::uint64_t list) override {
        ask([this, list] { desk_.gather_rooms(list); });
    }
    void save_room(RoomId room) override {
        ask([this, room] { desk_.save_room(room); });
    }
    void close_room(RoomId room) override {
        ask([this, room] { desk_.close_room(room); });
    }
    void announce(const std::string& text) override {
        ask([this, text] { desk_.announce(text); });
    }
    void player_changed(PlayerId player, wire::KickReason reason) override {
        ask([this, player, reason] { desk_.player_changed(player, reason); });
    }

private:
    template <class Job>
    std::invoke_result_t<Job> ask(Job job) {
        const auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
        auto answer = task->get_future();
        {
            const std::scoped_lock lock{mutex_};
            jobs_.emplace_back([task] { (*task)(); });
        }
        ::eventfd_write(waker_.get(), 1);
        if (answer.wait_for(desk_patience) != std::future_status::ready)
            throw Failure{"the match process is busy or stopping"};
        return answer.get();
    }

    AdminCommands& desk_;
    Descriptor waker_{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::mutex mutex_;
    std::vector<std::function<void()>> jobs_;
};

/// The sum of each gauge over the host, in the order of Gauge.
std::string figures_of(const HostStatus& host_status) {
    constexpr Duration longest_silence = 2s;
    const TimePoint now = Clock::now();
    std::array<std::uint64_t, gauge_count> sums{};
    for (const Address process : all_addresses) {
        const ProcessEntry& entry = host_status.entry(process);
        const bool is_live = now - entry.alive_at.load() < longest_silence;
        for (std::size_t gauge = is_live ? 0 : raw(Gauge::logins); gauge < sums.size(); ++gauge)
            sums.at(gauge) += entry.gauges.get(static_cast<Gauge>(gauge));
    }
    return fmt::format("{}", fmt::join(sums, " "));
}

}  // namespace

void run_match(const Launch& launch, const std::function<std::shared_ptr<void>(AdminCommands&)>& serve) {
    Process process{launch, Role::match};
    const DiskWatch disk{launch, process.gauges().is_redis_disk_full};
    const auto run = [&](auto& service, const Process::Hooks& hooks) {
        LoopAdminCommands desk{process, service};
        const std::shared_ptr<void> servers = serve(desk);
        process.run(service, hooks);
    };
    if (!launch.config.is_in_cluster()) {
        Match match{process, launch.config, launch.catalog, &process.host_status().modes()};
        return run(match, {});
    }
    RedisClient redis{process.loop(), launch.redis, RedisAccess::unconfirmed_write};
    redis.show_state_in(process.gauges().redis_state);
    RedisClient inbox{process.loop(), launch.redis, RedisAccess::unconfirmed_write};
    HostRouter envoy{
        process,
        launch.config,
        launch.catalog,
        {redis, inbox, [&] { return figures_of(process.host_status()); }, &process.host_status().modes()}};
    run(envoy, {.flush = [&] { return std::min(redis.poll(process.now()), inbox.poll(process.now())); }});
}

}  // namespace ringside
