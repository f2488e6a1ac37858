#include "bench/harness/capacity.h"

#include <fmt/core.h>

#include <cmath>

#include "base/error.h"

namespace ringside::bench {
namespace {

constexpr double longest_p99_ms = 100;
constexpr double close_enough = 1.08;

struct CapacityStep {
    unsigned clients = 0;
    bool carried = false;
    std::string detail;
    std::vector<std::string> doubts;
};

CapacityStep try_load(const Server& server, const Workload& workload, unsigned seed) try {
    const Measurement run = run_load(server, workload, seed);
    return {.clients = workload.clients,
            .carried = run.deliveries > 0 && run.lost + run.surplus == 0 && run.p99_ms < longest_p99_ms,
            .detail = fmt::format("p99 {:.1f} ms, {} lost, core {:.0f}% busy, generator {:.0f}%", run.p99_ms,
                                  run.lost, 100 * run.core_busy, 100 * run.generator_busy),
            .doubts = doubts_about_the_rig(run)};
} catch (const Failure& failure) {
    // An overloaded server may drop its clients.
    return {.clients = workload.clients,
            .detail = failure.what(),
            .doubts = {fmt::format("the step above the capacity ended early: {}", failure.what())}};
}

/// Either bound is zero until it is known.
unsigned next_clients(unsigned carried, unsigned too_many, double stride) {
    if (too_many == 0) return static_cast<unsigned>(carried * stride);
    if (carried == 0) return static_cast<unsigned>(too_many / stride);
    return static_cast<unsigned>(std::sqrt(static_cast<double>(carried) * too_many));
}

}  // namespace

Outcome find_capacity(StartServer start, Workload workload, const CapacitySearch& search, unsigned seed) {
    CapacityStep best;
    CapacityStep above;
    for (unsigned count = 0; count < search.steps; ++count) {
        const unsigned rooms = std::min(workload.clients, search.most_clients) / workload.room_size;
        workload.clients = std::max(rooms, 1U) * workload.room_size;
        if (workload.clients == best.clients || workload.clients == above.clients) break;

        const CapacityStep step = try_load(*start(workload), workload, seed);
        fmt::print("  {:>6} clients {}: {}\n", step.clients, step.carried ? "carried" : "too many",
                   step.detail);
        (step.carried ? best : above) = step;
        workload.clients = next_clients(best.clients, above.clients, search.stride);
        if (above.clients != 0 && above.clients < best.clients * close_enough) break;
    }

    // The step that failed says what set the limit.
    Outcome outcome{.figures = {{"capacity", best.clients}}, .doubts = above.doubts};
    if (best.clients == 0) outcome.doubts.emplace_back("no step was carried");
    if (above.clients == 0) {
        outcome.doubts.emplace_back("every step was carried, so the capacity is higher than this");
    } else {
        outcome.figures["too_many"] = above.clients;
    }
    return outcome;
}

}  // namespace ringside::bench
