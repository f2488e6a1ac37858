// A host's CPU for each delivery over TCP, WebSocket and TLS, and a gate's memory for each idle connection.
// `ringside bots` is the load. The transports take turns, so that a drifting machine treats them alike.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <thread>

#include "bench/harness/memory.h"
#include "bench/harness/ringside_host.h"

namespace ringside::bench {
namespace {

struct Options {
    std::vector<std::string> transports = all_transports;
    unsigned players = 1000;
    double rate = 10;
    unsigned seconds = 5;
    unsigned rounds = 3;
    unsigned idle_players = 5000;
};

constexpr unsigned room_size = 20;

/// For so many players to log in and enter. A handshake takes 2 ms where the system's OpenSSL prefers P-384.
unsigned warm_up_seconds(const std::string& transport, unsigned players) {
    return 2 + (players / (transport == "tls" ? 350 : 1500));
}

void await_steady_play(const RingsideHost& host, unsigned players) {
    host.await_seats(players);
    std::this_thread::sleep_for(300ms);
}

void finish(Command& bots) {
    if (bots.finish()["exit_status"] != 0) throw Failure{"the bots had errors or lost deliveries"};
}

double nanoseconds_per_delivery(const std::string& transport, const Options& options) {
    const RingsideHost host{{.transport = transport}};
    Command bots = host.start({.players = options.players,
                               .rate = options.rate,
                               .seconds = warm_up_seconds(transport, options.players) + options.seconds});
    await_steady_play(host, options.players);
    const std::uint64_t inputs_before = host.total(Gauge::inputs);
    const CpuByRole before = cpu_used(host.processes());
    std::this_thread::sleep_for(std::chrono::seconds{options.seconds});
    const double used = total_without_redis(cpu_used(host.processes()) - before);
    // The bots check that every member had every one.
    const auto deliveries = static_cast<double>((host.total(Gauge::inputs) - inputs_before) * room_size);
    finish(bots);
    return 1e9 * used / deliveries;
}

double kib_per_idle_connection(const std::string& transport, unsigned players) {
    const RingsideHost host{{.transport = transport}};
    const std::vector<RoleProcess> processes = host.processes();
    const RoleProcess gate = *std::ranges::find(processes, "gate", &RoleProcess::role);
    const double before = rollup_kib(gate, "Pss_Anon:");
    Command bots = host.start({.players = players, .seconds = warm_up_seconds(transport, players)});
    await_steady_play(host, players);
    const double after = rollup_kib(gate, "Pss_Anon:");
    finish(bots);
    return (after - before) / players;
}

/// A line of JSON for each round of each transport.
void compare(const Options& options) {
    pin_to(two_cores().driver);
    for (unsigned round = 0; round < options.rounds; ++round) {
        double first = 0;
        for (const std::string& transport : options.transports) {
            const double cost = nanoseconds_per_delivery(transport, options);
            if (first == 0) first = cost;
            Json line{{"case", transport},
                      {"cpu_us", cost / 1000},
                      {"times_" + options.transports.front(), cost / first}};
            if (round == 0)
                line["kib_an_idle_connection"] = kib_per_idle_connection(transport, options.idle_players);
            fmt::print("{}\n", line.dump());
            std::fflush(stdout);
        }
    }
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    ringside::bench::Options options;
    CLI::App app{"Compares the cost of a host's transports, in relay rooms of 20"};
    app.option_defaults()->always_capture_default();
    app.add_option("--transport", options.transports, "Those to compare with the first")
        ->check(CLI::IsMember(ringside::bench::all_transports));
    app.add_option("--players", options.players, "How many play, in full rooms")
        ->check(CLI::Range(20, 16'000));
    app.add_option("--rate", options.rate, "Inputs a second from each")->check(CLI::Range(0.1, 60.0));
    app.add_option("--seconds", options.seconds, "How long each is measured")->check(CLI::Range(1, 600));
    app.add_option("--rounds", options.rounds, "How often")->check(CLI::Range(1, 100));
    app.add_option("--idle-players", options.idle_players, "How many the memory is measured with")
        ->check(CLI::Range(1, 16'000));
    CLI11_PARSE(app, argc, argv);
    ringside::bench::compare(options);
} catch (const std::exception& error) {
    fmt::print(stderr, "transport_bench: {}\n", error.what());
    return 1;
}
