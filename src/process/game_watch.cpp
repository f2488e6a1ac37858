#include "process/game_watch.h"

#include <fmt/format.h>
#include <ringside/limits.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <ctime>
#include <fstream>

#include "base/background.h"
#include "base/error.h"
#include "process/game_guard.h"

namespace ringside {
namespace {

// The game's share of an event is estimated from samples, so a budget must hold many of them.
constexpr int samples_per_budget = 16;
// How long an event may sleep, or work inside the engine, on top of the game's budget.
constexpr Duration hang_time = 2s;

std::array<struct sigaction, NSIG> earlier_actions{};
/// The serial of the guard whose event hangs.
std::atomic<std::uint64_t> hung_serial;

void blame_current(const char* fault) {
    if (const GameGuard* guard = GameGuard::current) guard->blame_game(fault);
}

/// A fault inside the engine counts too: the game may have given it a bad pointer, and the same event would
/// crash every successor.
void on_fault(int number, siginfo_t* info, void* /*context*/) {
    const bool is_from_outside = info->si_code <= 0 && info->si_pid != ::getpid();
    if (!is_from_outside) blame_current("crashed");
    ::sigaction(number, &earlier_actions.at(number), nullptr);
    // A fault that the processor raised happens again when the handler returns.
    if (info->si_code <= 0) std::raise(number);
}

void on_cpu_sample(int /*number*/, siginfo_t* info, void* /*context*/) {
    static std::uint64_t sampled_serial = 0;
    static int samples = 0;
    const GameGuard* guard = GameGuard::current;
    if (info->si_code != SI_TIMER || guard == nullptr) return;
    // Most of the time before an event's first sample may belong to other events.
    if (sampled_serial != GameGuard::serial) {
        sampled_serial = GameGuard::serial;
        samples = 0;
    } else if (guard->is_in_game()) {
        samples += 1 + info->si_overrun;
    }
    if (samples >= samples_per_budget) guard->blame_game("overran timeouts.game_cpu_s");
}

void on_hang(int /*number*/, siginfo_t* /*info*/, void* /*context*/) {
    if (hung_serial == GameGuard::serial) blame_current("blocked or looped");
}

void handle(int number, void (*handler)(int, siginfo_t*, void*)) {
    struct sigaction action{};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    ::sigaction(number, &action, &earlier_actions.at(number));
}

void catch_faults() {
    // A game may have used up the stack.
    static std::array<char, std::size_t{64} * 1024> spare_stack;
    const stack_t stack{.ss_sp = spare_stack.data(), .ss_size = spare_stack.size()};
    stack_t present{};
    if (::sigaltstack(nullptr, &present) == 0 && present.ss_flags == SS_DISABLE)
        ::sigaltstack(&stack, nullptr);
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) handle(number, on_fault);
    std::atexit([] { blame_current("called exit"); });
}

/// The timer counts this thread's own CPU time, so neither a freeze nor a busy machine blames a game.
void sample_cpu(Duration budget) {
    handle(SIGXCPU, on_cpu_sample);
    sigevent notice{.sigev_signo = SIGXCPU, .sigev_notify = SIGEV_SIGNAL};
    const Duration period = budget / samples_per_budget;
    const timespec interval{.tv_sec = period / 1s, .tv_nsec = (period % 1s) / 1ns};
    const itimerspec schedule{interval, interval};
    static timer_t timer{};
    if (::timer_create(CLOCK_THREAD_CPUTIME_ID, &notice, &timer) != 0 ||
        ::timer_settime(timer, 0, &schedule, nullptr) != 0) {
        fail_with_errno("cannot time the games");
    }
}

/// Lets another thread observe the thread that constructed this object.
class WatchedThread {
public:
    WatchedThread() { ::pthread_getcpuclockid(handle_, &clock_); }

    [[nodiscard]] Duration cpu_time() const {
        timespec time{};
        ::clock_gettime(clock_, &time);
        return time.tv_sec * 1s + time.tv_nsec * 1ns;
    }

    /// False while it runs, or only waits for a processor.
    [[nodiscard]] bool is_asleep() const {
        std::string line;
        std::getline(std::ifstream{fmt::format("/proc/self/task/{}/stat", id_)}, line);
        const std::size_t name_end = line.rfind(") ");
        return name_end != std::string::npos && line[name_end + 2] == 'S';
    }

    void signal(int number) const { ::pthread_kill(handle_, number); }

private:
    pthread_t handle_ = ::pthread_self();
    pid_t id_ = ::gettid();
    clockid_t clock_{};
};

/// Counts its own samples instead of reading the clock, so a freeze of the whole process is only one sample.
void watch_for_hangs(const WatchedThread& watched, Duration limit, Duration watchdog,
                     const std::stop_token& stop) {
    const Duration period = std::min<Duration>(watchdog / 10, hang_time / 4);
    struct {
        std::uint64_t serial = 0;
        Duration cpu_at_first_look{};
        Duration asleep{};
        Duration watched{};
    } event;
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any stopping;
    while (!stopping.wait_for(lock, stop, period, [&] { return stop.stop_requested(); })) {
        if (GameGuard::current == nullptr) continue;
        if (const std::uint64_t serial = GameGuard::serial; serial != event.serial) {
            event = {serial, watched.cpu_time()};
            continue;
        }
        event.watched += period;
        if (watched.is_asleep()) event.asleep += period;
        const Duration used = event.asleep + watched.cpu_time() - event.cpu_at_first_look;
        if (used < limit && event.watched < watchdog / 2) continue;
        hung_serial = event.serial;
        watched.signal(SIGALRM);
    }
}

}  // namespace

GameWatch::GameWatch(Duration cpu_budget, Duration watchdog) {
    catch_faults();
    sample_cpu(cpu_budget);
    handle(SIGALRM, on_hang);
    thread_ = start_in_background(
        std::bind_front(watch_for_hangs, WatchedThread{}, cpu_budget + hang_time, watchdog));
}

}  // namespace ringside
