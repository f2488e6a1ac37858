#pragma once

#include <csignal>
#include <thread>

namespace ringside {

/// Starts a thread that takes no signals, since a process's loop reads those from a signalfd.
template <class Work>
std::jthread start_in_background(Work work) {
    sigset_t all{};
    sigset_t earlier{};
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &earlier);
    std::jthread thread{std::move(work)};
    ::pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
    return thread;
}

}  // namespace ringside
