#pragma once

#include <memory>

#include "base/background.h"
#include "base/descriptor.h"
#include "base/offload.h"
#include "io/event_loop.h"

namespace ringside {

/// A WorkQueue of low priority that reports back to an event loop. Its thread starts with the first job.
class Worker final : public Offload {
public:
    Worker(EventLoop& loop, std::size_t max_jobs);
    ~Worker();

    bool post(std::function<void()> work, std::function<void()> then) override;

private:
    void run_continuations();
    void await_results();

    EventLoop& loop_;
    std::size_t max_jobs_;
    /// An eventfd that counts the finished jobs.
    Descriptor finished_;
    EventLoop::HandlerId handler_;
    /// In the order of the jobs. Only the loop's thread uses them.
    std::deque<std::function<void()>> continuations_;
    std::unique_ptr<WorkQueue> queue_;
};

}  // namespace ringside
