// Each SDK's CPU for a room message, in a game loop of 60 frames a second, with the socket's share.
//
// The listeners in bench/load/sdk do what `listen` does here. `scripts/bench sdk` builds them.

#include <fmt/core.h>
#include <ringside/client.h>

#include <thread>

#include "bench/harness/ringside_host.h"

namespace ringside::bench {
namespace {

constexpr unsigned senders = 200;
constexpr double rate = 50;
constexpr unsigned rounds = 3;
/// The first half is to warm up.
constexpr unsigned messages = 40'000;

void listen(const std::string& endpoint) {
    Client client{endpoint};
    client.request(request::Login{fmt::format("sdk-bench-device-{}", ::getpid())});
    client.request(request::Queue{"relay"});
    const std::vector<RoleProcess> self{{"self", ::getpid()}};
    CpuByRole before;
    for (unsigned heard = 0; heard < messages; std::this_thread::sleep_for(16ms)) {
        while (const auto news = client.poll()) {
            if (std::holds_alternative<event::Error>(*news)) throw Failure{"the listener was refused"};
            if (std::holds_alternative<event::RoomMessage>(*news) && ++heard == messages / 2)
                before = cpu_used(self);
        }
    }
    fmt::print("{}\n", Json{{"cpu_us", 2e6 * total_of(cpu_used(self) - before) / messages}}.dump());
}

void compare_sdks() {
    const RingsideHost host{{.config = "[modes.relay]\nroom_size = 256\n"}};
    const Command bots = host.start({.players = senders, .rate = rate, .seconds = 300});
    const std::string count = std::to_string(messages);
    const std::map<std::string, std::vector<std::string>> listeners{
        {"C++", {"sdk_bench", host.endpoint()}},
        {"TypeScript in Node",
         {"/usr/bin/env", "node", program_folder() / "sdk/listen.mjs", "ws://" + host.endpoint("websocket"),
          count}},
        {"C# in Mono",
         {"/usr/bin/env", "mono", program_folder() / "sdk/Listen.exe", host.endpoint(), count}}};
    for (unsigned round = 0; round < rounds; ++round) {
        for (const auto& [name, words] : listeners)
            fmt::print("{}\n", Json{{"case", name}, {"cpu_us", Command{words}.finish().at("cpu_us")}}.dump());
    }
}

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    ::alarm(300);
    argc == 2 ? ringside::bench::listen(argv[1]) : ringside::bench::compare_sdks();
} catch (const std::exception& error) {
    fmt::print(stderr, "sdk_bench: {}\n", error.what());
    return 1;
}
