#include "bench/relay_report.h"

#include <fmt/core.h>

#include <algorithm>

namespace ringside::bench {
namespace {

using Rounds = Results::mapped_type;

constexpr double tolerable_lag_ms = 5;
constexpr double full_core = 0.95;
constexpr double tolerable_other_work = 0.05;

/// Microseconds a delivery, which is also seconds a million.
double per_delivery(double cpu_seconds, const Measurement& run) {
    return cpu_seconds * 1e6 / static_cast<double>(run.deliveries);
}

double cost_of(const Measurement& run) { return per_delivery(total_of(run.cpu), run); }
double share_of_core(const Measurement& run) { return total_of(run.cpu) / run.seconds; }

void print_row(const std::string& name, std::vector<double> values) {
    if (values.empty()) return;
    std::ranges::sort(values);
    const double median = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    fmt::print("  {:<26}{:>12.3f}   {:.3f} to {:.3f}\n", name, median, values.front(), values.back());
}

void print_figures(const Rounds& rounds) {
    std::map<std::string, std::vector<double>> rows;
    for (const auto& [round, run] : rounds) {
        for (const auto& [name, value] : figures_of(run)) rows[name].push_back(value);
    }
    for (const auto& [name, values] : rows) print_row(name, values);
}

/// Within each round, since the machine's speed drifts between them.
void print_ratio(const Rounds& rounds, const Rounds& floor) {
    std::vector<double> ratios;
    for (const auto& [round, run] : rounds) {
        if (floor.contains(round)) ratios.push_back(cost_of(run) / cost_of(floor.at(round)));
    }
    print_row("CPU ratio to the floor", ratios);
}

void print_doubts(const Workload& workload, const Rounds& rounds) {
    const auto doubt = [&](std::string_view text, auto applies) {
        const auto count = std::ranges::count_if(rounds, applies, &Rounds::value_type::second);
        if (count > 0) fmt::print("  ! in {} of {} rounds, {}\n", count, rounds.size(), text);
    };
    doubt("the generator was the limit: it fell behind, and latency includes that",
          [](const Measurement& run) { return run.generator_lag_p99_ms > tolerable_lag_ms; });
    doubt("the server's core was full, so its CPU a delivery says little",
          [](const Measurement& run) { return run.core_busy > full_core; });
    doubt("other work ran on the server's core",
          [](const Measurement& run) { return run.core_busy - share_of_core(run) > tolerable_other_work; });
    doubt("ksoftirqd was hidden, and is not counted",
          [](const Measurement& run) { return !run.cpu.contains("ksoftirqd"); });
    doubt("messages were lost or repeated",
          [](const Measurement& run) { return run.lost + run.surplus > 0; });
    doubt("the server opened more rooms than were needed",
          [&](const Measurement& run) { return (run.rooms - 1) * workload.room_size >= workload.clients; });
}

}  // namespace

std::map<std::string, double> figures_of(const Measurement& run) {
    std::map<std::string, double> figures{
        {"cpu_us", cost_of(run)},
        {"core_percent", 100 * share_of_core(run)},
        {"deliveries_a_second", static_cast<double>(run.deliveries) / run.seconds},
        {"reads_a_second", static_cast<double>(run.reads) / run.seconds},
        {"p50_ms", run.p50_ms},
        {"p99_ms", run.p99_ms},
        {"lost", static_cast<double>(run.lost)},
        {"generator_lag_p99_ms", run.generator_lag_p99_ms},
    };
    for (const auto& [role, seconds] : run.cpu) figures["cpu_us." + role] = per_delivery(seconds, run);
    return figures;
}

void print_summary(const Workload& workload, const Results& results) {
    fmt::print("\n{} clients in rooms of {}; {} bytes, {:g} a second; tick {} ms; windows of {:g} s\n",
               workload.clients, workload.room_size, workload.message_bytes, workload.rate, workload.tick_ms,
               workload.window_s);
    fmt::print("cpu_us is the server's CPU for each delivery, in microseconds.\n");
    for (const auto& [server, rounds] : results) {
        fmt::print("\n{:<28}{:>12}   range of {} rounds\n", server, "median", rounds.size());
        print_figures(rounds);
        if (server != "floor" && results.contains("floor")) print_ratio(rounds, results.at("floor"));
        print_doubts(workload, rounds);
    }
}

}  // namespace ringside::bench
