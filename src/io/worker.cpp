#include "io/worker.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>

#include "base/error.h"

namespace ringside {
namespace {

constexpr int worker_niceness = 10;

}  // namespace

Worker::Worker(EventLoop& loop, std::size_t max_jobs)
    : loop_(loop),
      max_jobs_(max_jobs),
      finished_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      handler_(loop.add_handler([this](std::uint64_t, const io_uring_cqe&) { run_continuations(); })) {
    if (!finished_) fail_with_errno("eventfd");
    await_results();
}

Worker::~Worker() {
    if (queue_) queue_->clear();
}

void Worker::run_continuations() {
    eventfd_t count = 0;
    ::eventfd_read(finished_.get(), &count);
    await_results();
    for (; count > 0; --count) {
        const std::function<void()> then = std::move(continuations_.front());
        continuations_.pop_front();
        then();
    }
}

void Worker::await_results() {
    loop_.prepare(handler_, 0,
                  [this](io_uring_sqe* entry) { io_uring_prep_poll_add(entry, finished_.get(), POLLIN); });
}

bool Worker::post(std::function<void()> work, std::function<void()> then) {
    if (continuations_.size() >= max_jobs_) return false;
    if (!queue_) {
        // The thread may share a core with the loop. On Linux, niceness applies to a single thread.
        queue_ = std::make_unique<WorkQueue>();
        queue_->post([] { ::setpriority(PRIO_PROCESS, ::gettid(), worker_niceness); });
    }
    continuations_.push_back(std::move(then));
    queue_->post([this, work = std::move(work)] {
        work();
        ::eventfd_write(finished_.get(), 1);
    });
    return true;
}

}  // namespace ringside
