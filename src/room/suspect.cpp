#include "room/suspect.h"

#include <fmt/format.h>
#include <ringside/limits.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <ctime>
#include <utility>

#include "base/error.h"

namespace ringside {
namespace {

constexpr int looks_per_budget = 4;

std::array<struct sigaction, NSIG> earlier_actions{};

void on_fault(int number, siginfo_t* info, void* /*context*/) {
    const bool is_from_outside = info->si_code <= 0 && info->si_pid != ::getpid();
    if (const Suspect* suspect = Suspect::current; suspect != nullptr && !is_from_outside)
        suspect->convict("crashed");
    ::sigaction(number, &earlier_actions.at(number), nullptr);
    // A fault of the processor comes again by itself.
    if (info->si_code <= 0) std::raise(number);
}

void on_cpu_spent(int /*number*/) {
    static std::uint64_t last_turn = 0;
    static int looks = 0;
    const std::uint64_t turn = Suspect::turns;
    looks = std::exchange(last_turn, turn) == turn ? looks + 1 : 0;
    if (const Suspect* suspect = Suspect::current; suspect != nullptr && looks >= looks_per_budget)
        suspect->convict("overran timeouts.game_cpu_s");
}

}  // namespace

void Suspect::convict(const char* offence) const {
    verdict_ = event_ + 1;
    std::array<char, 160> line{};
    const char* end =
        fmt::format_to_n(line.data(), line.size(), "the game of room {:016x} {} after tick {}\n", raw(room_),
                         offence, room_time_ / tick_length)
            .out;
    std::ignore = ::write(STDERR_FILENO, line.data(), end - line.data());
    ::_exit(blamed_exit_status);
}

void watch_games(Duration cpu_budget) {
    // A game may have used up the stack.
    static std::array<char, std::size_t{64} * 1024> spare_stack;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
    stack_t present{};
    if (::sigaltstack(nullptr, &present) == 0 && present.ss_flags == SS_DISABLE)
        ::sigaltstack(&stack, nullptr);

    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
        ::sigaction(number, &action, &earlier_actions.at(number));
    action.sa_handler = on_cpu_spent;
    action.sa_flags = SA_RESTART | SA_ONSTACK;
    ::sigaction(SIGXCPU, &action, nullptr);

    // It counts this thread's own CPU time, so neither a freeze nor a busy machine blames a game.
    sigevent notice{.sigev_signo = SIGXCPU, .sigev_notify = SIGEV_SIGNAL};
    const Duration period = cpu_budget / looks_per_budget;
    const timespec interval{.tv_sec = period / 1s, .tv_nsec = (period % 1s) / 1ns};
    const itimerspec schedule{interval, interval};
    static timer_t timer{};
    if (::timer_create(CLOCK_THREAD_CPUTIME_ID, &notice, &timer) != 0 ||
        ::timer_settime(timer, 0, &schedule, nullptr) != 0) {
        fail_with_errno("cannot time the games");
    }
}

}  // namespace ringside
