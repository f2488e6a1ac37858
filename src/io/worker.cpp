#include "io/worker.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include <utility>

#include "base/error.h"

namespace ringside {
namespace {

constexpr int worker_niceness = 10;

}  // namespace

Worker::Worker(EventLoop& loop, std::size_t max_jobs)
    : loop_(loop),
      max_jobs_(max_jobs),
      finished_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      handler_(loop.add_handler([this](std::uint64_t, const io_uring_cqe&) {
          eventfd_t ignored = 0;
          ::eventfd_read(finished_.get(), &ignored);
          await_results();
          std::unique_lock lock{mutex_};
          std::size_t count = std::exchange(jobs_done_, 0);
          for (lock.unlock(); count > 0; --count) {
              const std::function<void()> then = std::move(continuations_.front());
              continuations_.pop_front();
              then();
          }
      })) {
    if (!finished_) fail_with_errno("eventfd");
    await_results();
}

void Worker::await_results() {
    loop_.prepare(handler_, 0,
                  [this](io_uring_sqe* entry) { io_uring_prep_poll_add(entry, finished_.get(), POLLIN); });
}

bool Worker::post(std::function<void()> work, std::function<void()> then) {
    if (continuations_.size() >= max_jobs_) return false;
    if (!thread_.joinable()) thread_ = std::jthread{[this](const std::stop_token& stop) { run(stop); }};
    continuations_.push_back(std::move(then));
    const std::scoped_lock lock{mutex_};
    jobs_.push_back(std::move(work));
    has_work_.notify_one();
    return true;
}

void Worker::run(const std::stop_token& stop) {
    // On Linux this is for one thread. It may share its core with the loop.
    ::setpriority(PRIO_PROCESS, ::gettid(), worker_niceness);
    std::unique_lock lock{mutex_};
    while (has_work_.wait(lock, stop, [this] { return !jobs_.empty(); }) && !stop.stop_requested()) {
        const std::function<void()> work = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        work();
        lock.lock();
        ++jobs_done_;
        ::eventfd_write(finished_.get(), 1);
    }
}

}  // namespace ringside
