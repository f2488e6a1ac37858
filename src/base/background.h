#pragma once

#include <condition_variable>
#include <csignal>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/time.h"

namespace ringside {

/// Starts a thread that accepts no signals. A process reads its signals from a signalfd, which works only if
/// no thread accepts them.
template <class Work>
std::jthread start_in_background(Work work) {
    struct SignalMask {
        sigset_t set{};
        ~SignalMask() { ::pthread_sigmask(SIG_SETMASK, &set, nullptr); }
    } earlier;
    sigset_t all{};
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &earlier.set);
    return std::jthread{std::move(work)};
}

/// Runs jobs in order on one background thread. The owner limits how many wait. The destructor runs the rest.
class WorkQueue {
public:
    /// `chore` runs on that thread too: at the start, after each job, and at the time that it last returned.
    explicit WorkQueue(std::function<TimePoint()> chore = [] { return never; })
        : thread_(start_in_background(std::bind_front(&WorkQueue::run, this, std::move(chore)))) {}

    void post(std::function<void()> job) {
        const std::scoped_lock lock{mutex_};
        jobs_.push_back(std::move(job));
        has_job_.notify_one();
    }

    /// Discards the jobs that have not started.
    void clear() {
        const std::scoped_lock lock{mutex_};
        jobs_.clear();
    }

private:
    void run(const std::function<TimePoint()>& chore, const std::stop_token& stop) {
        while (true) {
            const TimePoint chore_at = chore();
            std::unique_lock lock{mutex_};
            has_job_.wait_until(lock, stop, chore_at, [this] { return !jobs_.empty(); });
            if (jobs_.empty() && stop.stop_requested()) return;
            if (jobs_.empty()) continue;
            const std::function<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            job();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any has_job_;
    std::deque<std::function<void()>> jobs_;
    std::jthread thread_;
};

}  // namespace ringside
