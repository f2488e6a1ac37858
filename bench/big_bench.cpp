// Big Challenge as shipped, with `ringside bots`. The host and the bots share every core.
#include <fmt/core.h>
#include <sched.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "bench/forked.h"
#include "bench/memory.h"
#include "shm/board.h"
#include "tests/support/temp_directory.h"

namespace ringside::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr unsigned players_per_gate = 12'500;

struct Flags {
    unsigned players = 50'000;
    double rate = 0.1;
    unsigned seconds = 600;
    bool kills_gates = false;
};

/// A command of `ringside` that prints JSON.
class Command {
public:
    explicit Command(std::vector<std::string> words)
        : child_([&] {
              const std::string program =
                  std::filesystem::canonical("/proc/self/exe").replace_filename("ringside");
              words.insert(words.begin(), program);
              words.emplace_back("--json");
              std::vector<char*> argv(words.size() + 1);
              std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
              if (std::freopen(output().c_str(), "w", stdout) != nullptr) ::execv(argv[0], argv.data());
              fail_with_errno("cannot run " + program);
          }) {}

    Json finish() {
        const int status = child_.wait();
        Json result = Json::parse(std::ifstream{output()});
        result["exit_status"] = status;
        return result;
    }

private:
    [[nodiscard]] std::filesystem::path output() const { return folder_.path() / "output.json"; }

    test::TempDirectory folder_;
    Forked child_;
};

void share_all_cores(const Server& host) {
    cpu_set_t cores;
    ::sched_getaffinity(0, sizeof cores, &cores);
    for (const RoleProcess& process : host.processes()) {
        for (const auto& thread :
             std::filesystem::directory_iterator{fmt::format("/proc/{}/task", process.pid)})
            ::sched_setaffinity(std::stoi(thread.path().filename()), sizeof cores, &cores);
    }
}

std::uint64_t total(const Board& board, Gauge gauge) {
    std::uint64_t sum = 0;
    for (const Address process : all_addresses) sum += board.entry(process).gauges.get(gauge);
    return sum;
}

/// In seconds, or null after a minute.
Json time_until(const std::function<bool()>& condition) {
    const TimePoint start = Clock::now();
    for (; !condition(); std::this_thread::sleep_for(50ms)) {
        if (Clock::now() > start + 1min) return {};
    }
    return seconds_of(Clock::now() - start);
}

Json time_return_from_killed_gates(const Server& host, const Board& board, unsigned players) {
    const std::uint64_t logins = total(board, Gauge::logins);
    for (const RoleProcess& process : host.processes()) {
        if (process.role == "gate") ::kill(process.pid, SIGKILL);
    }
    return time_until([&] { return total(board, Gauge::logins) >= logins + players; });
}

Json play(const Flags& flags) {
    const unsigned gates = (flags.players + players_per_gate - 1) / players_per_gate;
    const auto host = start_ringside({.gates = gates, .room_processes = std::min(gates, 2U)});
    share_all_cores(*host);
    const std::string data = host->data_directory().value();
    const Board board = Board::open(RunDirectory::find(data));
    Json report{{"players", flags.players},
                {"moves_per_second", flags.rate},
                {"seconds", flags.seconds},
                {"gates", gates},
                {"empty_mib", memory_kib(*host) / 1024}};

    const TimePoint end = Clock::now() + std::chrono::seconds{flags.seconds};
    Command bots{{"bots", "--mode", "free", "--connect", fmt::format("127.0.0.1:{}", host->port()),
                  "--players", std::to_string(flags.players), "--rate", std::to_string(flags.rate),
                  "--seconds", std::to_string(flags.seconds)}};
    report["all_logged_in_s"] =
        time_until([&] { return total(board, Gauge::players_online) >= flags.players; });
    std::this_thread::sleep_for(5s);
    if (flags.kills_gates) report["all_back_s"] = time_return_from_killed_gates(*host, board, flags.players);

    const TimePoint start = Clock::now();
    const CpuByRole cpu_before = cpu_used(host->processes());
    const std::uint64_t writes_before = total(board, Gauge::deliveries);
    double peak_kib = 0;
    do {
        peak_kib = std::max(peak_kib, memory_kib(*host));
        std::this_thread::sleep_for(2s);
    } while (Clock::now() + 2s < end);
    const double window = seconds_of(Clock::now() - start);
    for (const auto& [role, seconds] : cpu_used(host->processes()) - cpu_before)
        report["cores"][role] = seconds / window;
    report["writes_per_second"] =
        static_cast<double>(total(board, Gauge::deliveries) - writes_before) / window;
    report["peak_mib"] = peak_kib / 1024;
    report["bots"] = bots.finish();
    report["audit"] = Command{{"audit", "--dir", data}}.finish();
    return report;
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    ringside::bench::Flags flags;
    CLI::App app{"Big Challenge with many players"};
    app.option_defaults()->always_capture_default();
    app.add_option("--players", flags.players)->check(CLI::Range(1, 200'000));
    app.add_option("--rate", flags.rate, "Moves a second from each");
    app.add_option("--seconds", flags.seconds)->check(CLI::Range(15, 3600));
    app.add_flag("--kill-gates", flags.kills_gates, "Kill every gate once all have logged in");
    CLI11_PARSE(app, argc, argv);
    const auto report = ringside::bench::play(flags);
    fmt::print("{}\n", report.dump());
    return report["bots"]["exit_status"] == 0 && report["audit"]["exit_status"] == 0 ? 0 : 1;
} catch (const std::exception& error) {
    fmt::print(stderr, "big_bench: {}\n", error.what());
    return 1;
}
