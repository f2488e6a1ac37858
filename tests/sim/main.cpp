// ringside_sim: see docs/simulator.md.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <chrono>

#include "sim/simulator.h"

namespace {

using namespace ringside::sim;

/// Returns how many failed.
std::uint64_t run_seeds(std::uint64_t first, std::uint64_t count, unsigned hosts, bool prints_trace) {
    Simulator simulator{hosts};
    Tally tally;
    std::uint64_t failures = 0;
    std::uint64_t hash = 0;
    const auto started = std::chrono::steady_clock::now();
    for (std::uint64_t seed = first; seed - first < count; ++seed) {
        const Report report = simulator.run(seed, prints_trace);
        hash ^= report.trace_hash;
        for (const auto& [what, times] : report.tally) tally[what] += times;
        if (report.violation.empty()) continue;
        ++failures;
        fmt::print("seed {} failed: {}\n", seed, report.violation);
        std::fflush(stdout);
    }
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - started;
    for (const auto& [what, times] : tally) fmt::print("{:>10} {}\n", times, what);
    fmt::print("{} seeds, {} failed, {:.1f} ms each, trace hash {:016x}\n", count, failures,
               took.count() / static_cast<double>(count), hash);
    return failures;
}

}  // namespace

int main(int argc, char** argv) {
    std::uint64_t seed = 1;
    std::uint64_t count = 1;
    unsigned hosts = 1;
    bool prints_trace = false;
    CLI::App app{"Runs all services and random players in one process, from a seed"};
    app.add_option("--seed", seed, "The first seed")->check(CLI::NonNegativeNumber)->capture_default_str();
    app.add_option("--count", count, "How many seeds to run")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    app.add_option("--hosts", hosts, "More than one make a world")
        ->check(CLI::Range(1, 8))
        ->capture_default_str();
    app.add_flag("--trace", prints_trace, "Print every message, Redis command and choice of a player");
    CLI11_PARSE(app, argc, argv);
    try {
        return run_seeds(seed, count, hosts, prints_trace) == 0 ? 0 : 1;
    } catch (const std::exception& exception) {
        fmt::print(stderr, "ringside_sim: {}\n", exception.what());
        return 2;
    }
}
