#include <sys/eventfd.h>

#include <future>

#include "base/error.h"
#include "match/match.h"
#include "process/process.h"

namespace ringside {
namespace {

constexpr Duration desk_patience = 2s;

/// Carries other threads' calls to the loop.
class LoopDesk final : public Desk {
public:
    LoopDesk(Process& process, Desk& desk) : desk_(desk) {
        process.watch(bell_.get(), [this] {
            eventfd_t ignored = 0;
            ::eventfd_read(bell_.get(), &ignored);
            const std::scoped_lock lock{mutex_};
            for (const auto& job : std::exchange(jobs_, {})) job();
        });
    }

    std::vector<RoomSummary> list_rooms() override {
        return ask([this] { return desk_.list_rooms(); });
    }
    bool close_room(RoomId room) override {
        return ask([this, room] { return desk_.close_room(room); });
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
        ::eventfd_write(bell_.get(), 1);
        if (answer.wait_for(desk_patience) != std::future_status::ready)
            throw Failure{"the match process is busy or stopping"};
        return answer.get();
    }

    Desk& desk_;
    Descriptor bell_{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::mutex mutex_;
    std::vector<std::function<void()>> jobs_;
};

}  // namespace

void run_match(const Launch& launch, const std::function<std::shared_ptr<void>(Desk&)>& serve) {
    Process process{launch, Role::match};
    Match match{process, launch.config, launch.catalog, &process.board().modes()};
    LoopDesk desk{process, match};
    const std::shared_ptr<void> servers = serve(desk);
    process.run(match);
}

}  // namespace ringside
