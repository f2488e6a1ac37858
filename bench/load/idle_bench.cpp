// The CPU that a host with no clients uses, Redis included, as a percentage of one core.
#include <benchmark/benchmark.h>

#include <thread>

#include "base/error.h"
#include "bench/harness/server.h"

namespace ringside::bench {
namespace {

constexpr Duration settling_time = 2s;
constexpr Duration window = 10s;

void idle_host(benchmark::State& state) try {
    const auto host = start_ringside({.gates = static_cast<unsigned>(state.range(0)),
                                      .room_processes = static_cast<unsigned>(state.range(1))});
    std::this_thread::sleep_for(settling_time);
    const std::vector<RoleProcess> processes = host->processes();
    const CpuByRole before = cpu_used(processes);
    while (state.KeepRunning()) std::this_thread::sleep_for(window);
    const CpuByRole used = cpu_used(processes) - before;

    const auto percent = [](double seconds) { return 100 * seconds / seconds_of(window); };
    state.counters["core_percent"] = percent(total_of(used));
    for (const auto& [role, seconds] : used) state.counters[role] = percent(seconds);
} catch (const Failure& failure) {
    state.SkipWithError(failure.what());
}

BENCHMARK(idle_host)
    ->ArgNames({"gates", "rooms"})
    ->Args({1, 1})
    ->Args({8, 8})
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

}  // namespace
}  // namespace ringside::bench

BENCHMARK_MAIN();
