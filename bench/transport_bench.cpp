// A host's CPU for each delivery over TCP, WebSocket and TLS, and a gate's memory for each idle connection.
// `ringside bots` is the load. The transports take turns, so that a drifting machine treats them alike.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <fstream>

#include "bench/cpu.h"
#include "bench/server_program.h"
#include "shm/board.h"
#include "wire/certificate.h"

namespace ringside::bench {
namespace {

struct Options {
    std::vector<std::string> transports{"tcp", "websocket", "tls"};
    unsigned players = 1000;
    double rate = 10;
    unsigned seconds = 5;
    unsigned rounds = 3;
    unsigned idle_players = 5000;
};

/// The number that follows `label` in `text`.
double figure_after(const std::string& text, const std::string& label) {
    const std::size_t at = text.find(label);
    if (at == std::string::npos) throw Failure{"expected " + label + " in: " + text};
    return std::stod(text.substr(at + label.size()));
}

std::string content_of(const std::filesystem::path& file) {
    std::ifstream stream{file};
    return {std::istreambuf_iterator<char>{stream}, {}};
}

/// A fresh host, and bots that reach it over one transport.
class Trial {
public:
    explicit Trial(std::string transport)
        : transport_(std::move(transport)),
          up_({"ringside", "up", "--dir", data(), "--port", "0", "--config",
               folder_.write("ringside.toml", "[timeouts]\nshutdown_s = 0\n[listen]\nwebsocket_port = 0\n" +
                                                  (transport_ == "tls" ? certificate_.keys() : ""))}) {}

    /// Returns at the first line of progress that shows them all in rooms.
    void start_bots(unsigned players, double rate, unsigned seconds) {
        const double port = transport_ == "websocket"
                                ? figure_after(content_of(data() / "run/config.toml"), "websocket_port =")
                                : up_.port();
        std::string command =
            fmt::format("'{}' bots --connect 127.0.0.1:{:.0f} --players {} --rate {} --seconds {} 2>&1",
                        std::filesystem::canonical("/proc/self/exe").replace_filename("ringside").string(),
                        port, players, rate, seconds);
        if (transport_ == "websocket") command += " --websocket";
        if (transport_ == "tls") command += " --tls --ca '" + certificate_.file() + "'";
        bots_.reset(::popen(command.c_str(), "r"));
        if (!bots_) fail_with_errno("cannot run the bots");
        while (next_second("entered") < players) {
        }
    }

    /// Waits for the bots' next line of progress, and returns one of its totals.
    double next_second(const std::string& figure) {
        std::array<char, 1024> line{};
        if (std::fgets(line.data(), line.size(), bots_.get()) == nullptr)
            throw Failure{"the bots ended early"};
        return figure_after(line.data(), "  " + figure);
    }

    void finish() {
        while (std::fgetc(bots_.get()) != EOF) {
        }
        if (::pclose(bots_.release()) != 0) throw Failure{"the bots had errors or lost deliveries"};
    }

    [[nodiscard]] CpuByRole cpu() const {
        const Board board = Board::open(RunDirectory::find(data()));
        std::vector<RoleProcess> all{{"up", up_.pid()}};
        for (const Address process : all_addresses) {
            const ProcessEntry& entry = board.entry(process);
            if (entry.epoch != 0) all.push_back({std::string{name_of(process.role)}, entry.pid});
        }
        return cpu_used(all);
    }

    /// Resident and private, so it has no socket buffers and no rings.
    [[nodiscard]] double gate_kib() const {
        const int pid = Board::open(RunDirectory::find(data())).entry(Address::gate(0)).pid;
        return figure_after(content_of(fmt::format("/proc/{}/status", pid)), "RssAnon:");
    }

private:
    [[nodiscard]] std::filesystem::path data() const { return folder_.path() / "data"; }

    std::string transport_;
    test::Certificate certificate_;
    test::TempDirectory folder_;
    ServerProgram up_;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> bots_{nullptr, ::pclose};
};

/// For so many players to log in and enter.
unsigned warm_up_seconds(unsigned players) { return 4 + players / 400; }

double nanoseconds_per_delivery(const std::string& transport, const Options& options) {
    Trial trial{transport};
    trial.start_bots(options.players, options.rate, warm_up_seconds(options.players) + options.seconds);
    const double first = trial.next_second("received");
    const CpuByRole before = trial.cpu();
    double last = first;
    for (unsigned second = 0; second < options.seconds; ++second) last = trial.next_second("received");
    const double used = total_of(trial.cpu() - before);
    trial.finish();
    fmt::print(stderr, "{:10} {:.0f} deliveries a second, {:.0f} ns each\n", transport,
               (last - first) / options.seconds, 1e9 * used / (last - first));
    return 1e9 * used / (last - first);
}

double kib_per_idle_connection(const std::string& transport, unsigned players) {
    Trial trial{transport};
    const double before = trial.gate_kib();
    trial.start_bots(players, 0, warm_up_seconds(players));
    const double after = trial.gate_kib();
    trial.finish();
    return (after - before) / players;
}

void compare(const Options& options) {
    pin_to(two_cores().driver);
    std::map<std::string, std::vector<double>> costs;
    for (unsigned round = 0; round < options.rounds; ++round) {
        for (const std::string& transport : options.transports)
            costs[transport].push_back(nanoseconds_per_delivery(transport, options));
    }
    const auto median = [&](const std::string& transport) {
        std::ranges::sort(costs[transport]);
        return costs[transport][options.rounds / 2];
    };
    fmt::print("transport   ns a delivery   times {:9}   KiB an idle connection\n",
               options.transports.front());
    for (const std::string& transport : options.transports) {
        fmt::print("{:9} {:15.0f} {:17.2f} {:24.1f}\n", transport, median(transport),
                   median(transport) / median(options.transports.front()),
                   kib_per_idle_connection(transport, options.idle_players));
    }
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    ringside::bench::Options options;
    CLI::App app{"Compares the cost of a host's transports, in relay rooms of 20"};
    app.option_defaults()->always_capture_default();
    app.add_option("--transport", options.transports, "Those to compare with the first")
        ->check(CLI::IsMember({"tcp", "websocket", "tls"}));
    app.add_option("--players", options.players, "How many play")->check(CLI::Range(1, 16'000));
    app.add_option("--rate", options.rate, "Inputs a second from each")->check(CLI::Range(0.1, 60.0));
    app.add_option("--seconds", options.seconds, "How long each is measured")->check(CLI::Range(1, 600));
    app.add_option("--rounds", options.rounds, "How often; the median is shown")->check(CLI::Range(1, 100));
    app.add_option("--idle-players", options.idle_players, "How many the memory is measured with")
        ->check(CLI::Range(1, 16'000));
    CLI11_PARSE(app, argc, argv);
    ringside::bench::compare(options);
} catch (const std::exception& error) {
    fmt::print(stderr, "transport_bench: {}\n", error.what());
    return 1;
}
