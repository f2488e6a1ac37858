// A host on one core, offered twice the relay clients that it can carry, and then left to recover.

#include <fmt/core.h>
#include <schema/client_generated.h>

#include <thread>

#include "bench/harness/memory.h"
#include "bench/harness/ringside_host.h"

namespace ringside::bench {
namespace {

/// Nearly every flush then has something for every member, while the bots' own core is spared.
constexpr double rate = 3;
constexpr unsigned sample_players = 3000;
constexpr unsigned most_players = 32'000;
constexpr unsigned crowd_seconds = 24;
/// One a second. A crowd that came all at once would be in before it had made any load.
constexpr unsigned waves = 10;
/// The logins that one process of bots keeps trying.
constexpr unsigned bots_per_process = 500;

/// Plays a light load, and works out how many such players fill the core.
Json play_sample(const RingsideHost& host) {
    Command bots = host.start({.players = sample_players, .rate = rate, .seconds = 6});
    std::this_thread::sleep_for(3s);
    const CpuByRole before = cpu_used(host.processes());
    std::this_thread::sleep_for(2s);
    const double cores = total_without_redis(cpu_used(host.processes()) - before) / 2;
    Json played = bots.finish();
    played["players_a_core"] = sample_players / cores;
    return played;
}

/// The latency is that of the worst wave.
Json outcome_of(const std::vector<std::unique_ptr<Command>>& crowd) {
    Json all{{"logged_in", 0}, {"errors", 0}, {"lost", 0}, {"p99_ms", 0}};
    for (const auto& wave : crowd) try {
            const Json played = wave->finish();
            for (const char* count : {"logged_in", "errors", "lost"})
                all[count] = all[count].get<unsigned>() + played[count].get<unsigned>();
            all["p99_ms"] = std::max(all["p99_ms"], played["latency_ms"]["p99"]);
        } catch (const Failure&) {
            // Bots of which none got in print no result.
            if (&wave == &crowd.front()) throw;
        }
    return all;
}

Json overload() {
    const RingsideHost host{{.gates = 2}};
    pin_to(two_cores().driver);
    Json report{{"before", play_sample(host)}};

    const auto offered = std::min(2 * report["before"]["players_a_core"].get<unsigned>(), most_players);
    report["offered"] = offered;
    std::vector<std::unique_ptr<Command>> crowd;
    std::vector<double> mib;
    for (unsigned second = 0; second < crowd_seconds - 1; ++second) {
        const Bots wave{.players = offered / waves,
                        .rate = rate,
                        .seconds = crowd_seconds - second,
                        .processes = 1 + (offered / waves / bots_per_process)};
        if (second < waves) crowd.emplace_back(new Command{host.start(wave)});
        std::this_thread::sleep_for(1s);
        mib.push_back(memory_kib(host) / 1024);
    }
    report["memory_mib"] = {{"first_half", *std::max_element(mib.begin(), mib.begin() + crowd_seconds / 2)},
                            {"second_half", *std::max_element(mib.begin() + crowd_seconds / 2, mib.end())}};
    report["logins_refused"] = host.refusals(raw(wire::ErrorCode::server_full));
    report["during"] = outcome_of(crowd);
    report["after"] = play_sample(host);

    unsigned restarts = 0;
    const Json status = host.ask({"status"});
    for (const Json& process : status["processes"]) restarts += process["restarts"].get<unsigned>();
    report["restarts"] = restarts;
    report["audit"] = host.ask({"audit"});
    return report;
}

/// Empty if the host did all that it should.
std::string fault_in(const Json& report) {
    const auto ratio = [](const Json& one, const Json& other) {
        return one.get<double>() / other.get<double>();
    };
    const Json& before = report["before"];
    const Json& after = report["after"];
    if (report["logins_refused"] == 0 && report["offered"] < most_players) return "no newcomer was refused";
    if (report["during"]["errors"] != 0 || report["during"]["lost"] != 0)
        return "those who got in had errors or lost deliveries";
    if (ratio(report["memory_mib"]["second_half"], report["memory_mib"]["first_half"]) > 1.5)
        return "memory kept growing";
    if (after["exit_status"] != 0 || after["logged_in"] != before["logged_in"] ||
        ratio(after["latency_ms"]["p99"], before["latency_ms"]["p99"]) > 1.5)
        return "the host did not recover";
    if (report["restarts"] != 0) return "a process restarted";
    return report["audit"]["exit_status"] != 0 ? "the audit is not clean" : "";
}

}  // namespace
}  // namespace ringside::bench

int main() try {
    const auto report = ringside::bench::overload();
    fmt::print("{}\n", report.dump());
    if (const std::string fault = ringside::bench::fault_in(report); !fault.empty())
        throw ringside::Failure{fault};
} catch (const std::exception& error) {
    fmt::print(stderr, "overload_bench: {}\n", error.what());
    return 1;
}
