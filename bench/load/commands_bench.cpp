// The time that operators wait for: commands on a full host with many accounts, start-up, maps and replays.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <random>

#include "bench/harness/ringside_host.h"
#include "persist/redis/client.h"
#include "persist/stores/account_store.h"

namespace ringside::bench {
namespace {

constexpr int rounds = 3;

void report_time(const std::string& name, const std::function<void()>& work) {
    const TimePoint start = Clock::now();
    work();
    fmt::print("{}\n", Json{{"case", name}, {"time_ms", 1000 * seconds_of(Clock::now() - start)}}.dump());
    std::fflush(stdout);
}

void time_command(const std::string& name, const std::function<Json()>& command, int times = rounds) {
    for (int round = 0; round < times; ++round) {
        report_time(name, [&] {
            if (command()["exit_status"] != 0) throw Failure{name + " failed"};
        });
    }
}

/// As a gate makes them, without the connections. Returns the id of one.
PlayerId make_accounts(const RingsideHost& host, unsigned count) {
    constexpr unsigned most_under_way = 4096;
    EventLoop loop;
    RedisClient redis{loop, {.unix_socket = host.run().redis_socket()}};
    redis.wait_until_ready(3s);
    AccountStore accounts{redis, {}};
    unsigned asked = 0;
    unsigned answered = 0;
    unsigned failed = 0;
    PlayerId player = PlayerId::none;
    while (answered < count) {
        for (; asked < std::min(count, answered + most_under_way); ++asked) {
            accounts.log_in_or_sign_up(layout::device_credential(fmt::format("commands-bench-{}", asked)),
                                       {wall_now(), asked}, [&](const auto& account) {
                                           ++answered;
                                           failed += account ? 0 : 1;
                                           if (account) player = account->player;
                                       });
        }
        loop.turn(redis.poll(Clock::now()));
    }
    if (failed != 0) throw Failure{"Redis did not make every account"};
    return player;
}

void time_full_host(unsigned accounts, unsigned players) {
    std::optional<RingsideHost> host;
    report_time("up, with no accounts",
                [&] { host.emplace(HostSetup{.gates = 4, .rooms = 2, .shares_cores = true}); });
    const std::string id =
        std::to_string(raw(make_accounts(*host, std::max(accounts, players + 1) - players)));
    {
        // They are killed when the commands are done.
        const Command bots = host->start({.mode = "free", .players = players, .rate = 0.1, .seconds = 600});
        host->await_seats(players);
        time_command("status", [&] { return host->ask({"status"}); });
        time_command("top, which waits 50 ms",
                     [&] { return host->ask({"top", "--count", "1", "--interval", "0.05"}); });
        time_command("player show", [&] { return host->ask({"player", "show", "--id", id}); });
        time_command("rooms list", [&] { return host->ask({"rooms", "list"}); });
        time_command("audit", [&] { return host->ask({"audit"}); }, 1);
    }
    report_time("stop, refunding every seat", [&] { host->stop(); });
    report_time("up, with all accounts", [&] { host->start_again(); });
}

void time_map(unsigned side) {
    constexpr unsigned one_wall_in = 10;
    std::minstd_rand random{1};  // NOLINT(cert-msc51-cpp): every run does the same work.
    std::string text = fmt::format("type octile\nheight {0}\nwidth {0}\nmap\n", side);
    for (unsigned row = 0; row < side; ++row, text += '\n') {
        for (unsigned column = 0; column < side; ++column) text += random() % one_wall_in == 0 ? '@' : '.';
    }
    test::TempDirectory folder;
    const std::string file = folder.write("scattered.map", text);
    time_command(fmt::format("map-info, {0} x {0}", side),
                 [&] { return Command{{"ringside", "map-info", file, "--json"}}.finish(); });
}

void time_replay() {
    RingsideHost host{{.config = "[replays]\nenabled = true\n"}};
    const Json played = host.start({.mode = "free", .players = 20, .rate = 60, .seconds = 10}).finish();
    host.stop();
    const std::string file = std::filesystem::directory_iterator{host.data() / "replays"} -> path();
    if (played["exit_status"] != 0) throw Failure{"the match to replay had errors"};
    time_command("replay, 20 players at 60 moves a second for 10 s",
                 [&] { return Command{{"ringside", "replay", file, "--json"}}.finish(); });
    time_command("replay --check, the same",
                 [&] { return Command{{"ringside", "replay", file, "--check", "--json"}}.finish(); });
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    unsigned accounts = 1'000'000;
    unsigned players = 50'000;
    CLI::App app{"Times the commands of a full host"};
    app.option_defaults()->always_capture_default();
    app.add_option("--accounts", accounts, "In Redis")->check(CLI::Range(1, 10'000'000));
    app.add_option("--players", players, "Online")->check(CLI::Range(1, 60'000));
    CLI11_PARSE(app, argc, argv);
    ringside::bench::time_full_host(accounts, players);
    ringside::bench::time_map(256);
    ringside::bench::time_map(2048);
    ringside::bench::time_replay();
} catch (const std::exception& error) {
    fmt::print(stderr, "commands_bench: {}\n", error.what());
    return 1;
}
