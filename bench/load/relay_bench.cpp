// The room relay: one load generator against each server in turn, round after round.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "bench/harness/capacity.h"

namespace ringside::bench {
namespace {

const std::map<std::string, StartServer> servers{
    {"colyseus", start_colyseus}, {"floor", start_floor}, {"nats", start_nats}, {"ringside", start_ringside}};

class RelayBench {
public:
    explicit RelayBench(rlim_t descriptors) {
        search_.most_clients =
            static_cast<unsigned>(std::min<rlim_t>(search_.most_clients, descriptors / 100 * 95));
        app_.option_defaults()->always_capture_default();
        add("--clients", workload_.clients, 1, 25'000, "How many clients");
        add("--room-size", workload_.room_size, 1, 256, "Clients in a room");
        add("--bytes", workload_.message_bytes, 16, 16'384, "The size of a message");
        add("--rate", workload_.rate, 0.01, 10'000, "Messages a second from each client");
        add("--tick-ms", workload_.tick_ms, 0, 1000, "How long a room gathers messages; 0 sends at once");
        add("--warm-up", workload_.warm_up_s, 0.2, 60, "Seconds of load before the window");
        add("--seconds", workload_.window_s, 0.1, 600, "The length of the measured window");
        add("--rounds", rounds_, 1, 100, "How often each server is measured");
        add("--gates", workload_.gates, 1, 8, "Ringside's gates");
        add("--rooms", workload_.room_processes, 1, 64, "Ringside's room processes");
        app_.add_flag("--capacity", capacity_,
                      "Search from --clients for the most with p99 under 100 ms and nothing lost");
        add("--steps", search_.steps, 1, 20, "How many loads that search may try");
        app_.add_option("--servers", chosen_, "Which servers")->delimiter(',')->check(CLI::IsMember(servers));
        app_.allow_extras()->footer(
            "Google Benchmark's flags work too, such as --benchmark_out=FILE for JSON.");
    }

    int run(int argc, char** argv) {
        CLI11_PARSE(app_, argc, argv);
        if (!start_google_benchmark(argv[0], app_.remaining())) return 2;
        for (unsigned round = 1; round <= rounds_; ++round) {
            for (const std::string& server : chosen_) add_run(server, round);
            // No server always goes first.
            std::ranges::reverse(chosen_);
        }
        benchmark::RunSpecifiedBenchmarks();
        print_workload();
        print_summary(results_);
        return failed_ ? 1 : 0;
    }

private:
    template <class Number>
    void add(const char* flag, Number& value, std::type_identity_t<Number> least,
             std::type_identity_t<Number> most, const char* help) {
        app_.add_option(flag, value, help)->check(CLI::Range(least, most));
    }

    static bool start_google_benchmark(char* program, std::vector<std::string> flags) {
        std::vector<char*> argv{program};
        for (std::string& flag : flags) argv.push_back(flag.data());
        auto argc = static_cast<int>(argv.size());
        benchmark::Initialize(&argc, argv.data());
        return !benchmark::ReportUnrecognizedArguments(argc, argv.data());
    }

    void add_run(const std::string& server, unsigned round) {
        const auto body = [this, server, round](benchmark::State& state) {
            try {
                while (state.KeepRunning()) measure(state, server, round);
            } catch (const Failure& failure) {
                failed_ = true;
                state.SkipWithError(failure.what());
            }
        };
        benchmark::RegisterBenchmark(fmt::format("relay/{}/round:{}", server, round).c_str(), body)
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kSecond);
    }

    void measure(benchmark::State& state, const std::string& server, unsigned round) {
        const TimePoint start = Clock::now();
        const Outcome outcome = capacity_ ? search(server, round) : measure_load(servers.at(server), round);
        state.SetIterationTime(seconds_of(Clock::now() - start));
        for (const auto& [name, value] : outcome.figures) state.counters[name] = value;
        state.SetLabel(fmt::format("{}", fmt::join(outcome.doubts, "; ")));
        results_[server][round] = outcome;
    }

    /// A later round starts from the last one's answer.
    Outcome search(const std::string& server, unsigned round) {
        constexpr double short_stride = 1.15;
        Workload workload = workload_;
        CapacitySearch search = search_;
        if (const auto last = results_[server].find(round - 1); last != results_[server].end()) {
            workload.clients = static_cast<unsigned>(last->second.figures.at("capacity"));
            search.stride = short_stride;
        }
        return find_capacity(servers.at(server), workload, search, round);
    }

    Outcome measure_load(StartServer start, unsigned round) {
        const Measurement run = run_load(*start(workload_), workload_, round);
        if (run.deliveries == 0) throw Failure{"nothing was delivered in the window"};
        failed_ = failed_ || run.lost + run.surplus > 0;
        return outcome_of(workload_, run);
    }

    void print_workload() const {
        fmt::print("\n{}{} clients in rooms of {}; {} bytes, {:g} a second; tick {} ms; windows of {:g} s\n",
                   capacity_ ? "From " : "", workload_.clients, workload_.room_size, workload_.message_bytes,
                   workload_.rate, workload_.tick_ms, workload_.window_s);
        if (!capacity_) fmt::print("cpu_us is the server's CPU for each delivery, in microseconds.\n");
    }

    CLI::App app_{"Relays messages in rooms through each server, and compares Ringside with the others"};
    Workload workload_;
    unsigned rounds_ = 5;
    std::vector<std::string> chosen_{"floor", "ringside"};
    bool capacity_ = false;
    CapacitySearch search_;
    Results results_;
    bool failed_ = false;
};

/// The servers inherit it. Returns the new limit.
rlim_t raise_descriptor_limit() {
    rlimit limit{};
    ::getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    return ringside::bench::RelayBench{ringside::bench::raise_descriptor_limit()}.run(argc, argv);
} catch (const std::exception& error) {
    std::fprintf(stderr, "relay_bench: %s\n", error.what());
    return 1;
}
