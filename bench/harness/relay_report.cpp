#include "bench/harness/relay_report.h"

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
    for (const auto& [round, outcome] : rounds) {
        for (const auto& [name, value] : outcome.figures) rows[name].push_back(value);
    }
    for (const auto& [name, values] : rows) print_row(name, values);
}

/// Within each round, since the machine's speed drifts between them.
void print_ratios(const Rounds& ours, const Rounds& theirs) {
    for (const char* figure : {"capacity", "cpu_us", "p50_ms", "p99_ms", "memory_mib", "kib_a_client"}) {
        std::vector<double> ratios;
        for (const auto& [round, outcome] : ours) {
            if (!theirs.contains(round) || !outcome.figures.contains(figure)) continue;
            const double other = theirs.at(round).figures.at(figure);
            if (other > 0) ratios.push_back(outcome.figures.at(figure) / other);
        }
        print_row(figure, ratios);
    }
}

void print_doubts(const Rounds& rounds) {
    std::map<std::string, unsigned> counts;
    for (const auto& [round, outcome] : rounds) {
        for (const std::string& doubt : outcome.doubts) ++counts[doubt];
    }
    for (const auto& [doubt, count] : counts)
        fmt::print("  ! in {} of {} rounds, {}\n", count, rounds.size(), doubt);
}

}  // namespace

std::vector<std::string> doubts_about_the_rig(const Measurement& run) {
    std::vector<std::string> doubts;
    if (run.generator_lag_p99_ms > tolerable_lag_ms) {
        doubts.emplace_back("the generator was the limit: it fell behind, and latency includes that");
    } else if (run.generator_busy > full_core) {
        doubts.emplace_back(
            "the generator may have been the limit: it kept its schedule, with no time to spare");
    }
    if (run.core_busy - share_of_core(run) > tolerable_other_work)
        doubts.emplace_back("other work ran on the server's core");
    return doubts;
}

Outcome outcome_of(const Workload& workload, const Measurement& run) {
    Outcome outcome{.doubts = doubts_about_the_rig(run)};
    outcome.figures = {
        {"cpu_us", cost_of(run)},
        {"core_percent", 100 * share_of_core(run)},
        {"deliveries_a_second", static_cast<double>(run.deliveries) / run.seconds},
        {"reads_a_second", static_cast<double>(run.reads) / run.seconds},
        {"p50_ms", run.p50_ms},
        {"p99_ms", run.p99_ms},
        {"lost", static_cast<double>(run.lost)},
        {"memory_mib", run.loaded_kib / 1024},
        {"kib_a_client", (run.loaded_kib - run.empty_kib) / workload.clients},
        {"generator_lag_p99_ms", run.generator_lag_p99_ms},
        {"generator_percent", 100 * run.generator_busy},
    };
    for (const auto& [role, seconds] : run.cpu)
        outcome.figures["cpu_us." + role] = per_delivery(seconds, run);

    const auto doubt = [&](bool applies, const char* text) {
        if (applies) outcome.doubts.emplace_back(text);
    };
    doubt(run.core_busy > full_core, "the server's core was full, so its CPU a delivery says little");
    doubt(!run.cpu.contains("ksoftirqd"), "ksoftirqd was hidden, and is not counted");
    doubt(run.lost + run.surplus > 0, "messages were lost or repeated");
    doubt((run.rooms - 1) * workload.room_size >= workload.clients,
          "the server opened more rooms than were needed");
    return outcome;
}

void print_summary(const Results& results) {
    for (const auto& [server, rounds] : results) {
        fmt::print("\n{:<28}{:>12}   range of {} rounds\n", server, "median", rounds.size());
        print_figures(rounds);
        print_doubts(rounds);
    }
    for (const auto& [server, rounds] : results) {
        if (server == "ringside" || !results.contains("ringside")) continue;
        fmt::print("\nringside / {}\n", server);
        print_ratios(results.at("ringside"), rounds);
    }
}

}  // namespace ringside::bench
