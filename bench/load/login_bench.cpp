// Device logins to new accounts, for each second of the host's CPU time. Redis is shown apart.
//
// A login here is a whole connection: accept, Hello, Login, LoggedIn and close.
#include <fmt/core.h>
#include <ringside/client.h>

#include "bench/harness/ringside_host.h"

namespace ringside::bench {
namespace {

constexpr int rounds = 5;
constexpr int logins_per_round = 8000;
constexpr int logins_at_once = 250;

void log_in_wave(const std::string& endpoint, int first) {
    std::vector<Client> clients;
    clients.reserve(logins_at_once);
    for (int index = first; index < first + logins_at_once; ++index) {
        clients.emplace_back(endpoint).request(request::Login{fmt::format("login-bench-device-{}", index)});
    }
    for (Client& client : clients) {
        std::optional<Event> answer;
        while (!(answer = client.poll())) client.wait(1s);
        if (!std::holds_alternative<event::LoggedIn>(*answer)) throw Failure{"a login was refused"};
    }
}

void measure_logins() {
    pin_to(two_cores().driver);
    for (int round = 0; round < rounds; ++round) {
        const RingsideHost host{{}};
        const std::vector<RoleProcess> processes = host.processes();
        const CpuByRole before = cpu_used(processes);
        for (int first = 0; first < logins_per_round; first += logins_at_once)
            log_in_wave(host.endpoint(), first);
        CpuByRole used = cpu_used(processes) - before;
        const Json rates{{"host", logins_per_round / total_without_redis(used)},
                         {"redis", logins_per_round / used["redis"]}};
        fmt::print("{}\n", Json{{"logins_a_core_second", rates}}.dump());
    }
}

}  // namespace
}  // namespace ringside::bench

int main() try { ringside::bench::measure_logins(); } catch (const std::exception& error) {
    fmt::print(stderr, "login_bench: {}\n", error.what());
    return 1;
}
