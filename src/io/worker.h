#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/descriptor.h"
#include "base/offload.h"
#include "io/event_loop.h"

namespace ringside {

/// One helper thread of low priority. It starts with its first job.
class Worker final : public Offload {
public:
    Worker(EventLoop& loop, std::size_t max_jobs);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() = default;

    bool post(std::function<void()> work, std::function<void()> then) override;

private:
    void run(const std::stop_token& stop);
    void await_results();

    EventLoop& loop_;
    std::size_t max_jobs_;
    Descriptor finished_;
    EventLoop::HandlerId handler_;
    /// The loop's own, in the order of the jobs.
    std::deque<std::function<void()>> continuations_;
    std::mutex mutex_;
    std::condition_variable_any has_work_;
    std::deque<std::function<void()>> jobs_;
    std::size_t jobs_done_ = 0;
    std::jthread thread_;
};

}  // namespace ringside
