#include <gtest/gtest.h>

#include <future>

#include "base/background.h"

namespace ringside {
namespace {

TEST(WorkQueue, RunsEveryJobInOrderBeforeItIsDestroyed) {
    std::string order;
    {
        WorkQueue queue;
        for (const char letter : {'a', 'b', 'c'}) queue.post([&order, letter] { order += letter; });
    }
    EXPECT_EQ(order, "abc");
}

TEST(WorkQueue, ClearDiscardsTheJobsThatWait) {
    std::promise<void> cleared;
    bool has_run = false;
    {
        WorkQueue queue;
        queue.post([signal = cleared.get_future().share()] { signal.wait(); });
        queue.post([&] { has_run = true; });
        queue.clear();
        cleared.set_value();
    }
    EXPECT_FALSE(has_run);
}

TEST(WorkQueue, RepeatsItsChoreWhileIdleAndAcceptsNoSignals) {
    std::promise<bool> is_blocked;
    std::future<bool> answer = is_blocked.get_future();
    int runs = 0;
    const WorkQueue queue{[&] {
        ++runs;
        if (runs < 3) return Clock::now() + 1ms;
        sigset_t mask{};
        ::pthread_sigmask(SIG_BLOCK, nullptr, &mask);
        if (runs == 3) is_blocked.set_value(::sigismember(&mask, SIGTERM) == 1);
        return never;
    }};
    ASSERT_EQ(answer.wait_for(60s), std::future_status::ready);
    EXPECT_TRUE(answer.get());
}

}  // namespace
}  // namespace ringside
