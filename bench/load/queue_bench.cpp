// The time from Queue to Entered, for one client on an idle host in the mode `relay`.
//
// `fsync_always` is the private Redis as shipped. `fsync_off` still makes every Redis write, but does not
// wait for the disk, so it is an upper bound on the time beyond those writes.
#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <hiredis/hiredis.h>
#include <ringside/client.h>

#include <algorithm>
#include <thread>

#include "base/error.h"
#include "base/time.h"
#include "bench/harness/ringside_host.h"

namespace ringside::bench {
namespace {

constexpr int samples = 500;
constexpr auto patience = 10s;
/// Long enough for every process to go back to sleep.
constexpr auto pause = 10ms;

void turn_fsync_off(const std::filesystem::path& socket) {
    const std::unique_ptr<redisContext, decltype(&redisFree)> redis{redisConnectUnix(socket.c_str()),
                                                                    redisFree};
    if (!redis || redis->err != 0) throw Failure{"cannot connect to Redis at " + socket.string()};
    const std::unique_ptr<redisReply, decltype(&freeReplyObject)> reply{
        static_cast<redisReply*>(redisCommand(redis.get(), "CONFIG SET appendfsync no")), freeReplyObject};
    if (!reply || reply->type != REDIS_REPLY_STATUS) throw Failure{"Redis refused CONFIG SET appendfsync no"};
}

/// Returns when one of `Answers` comes.
template <class... Answers>
void ask(Client& client, const Request& request) {
    client.request(request);
    for (const auto deadline = Clock::now() + patience; Clock::now() < deadline; client.wait(100ms)) {
        while (const auto news = client.poll()) {
            if ((std::holds_alternative<Answers>(*news) || ...)) return;
            if (const auto* error = std::get_if<event::Error>(&*news)) {
                throw Failure{fmt::format("the client got the error {}: {}", error->code, error->message)};
            }
        }
    }
    throw Failure{"the host did not answer in time"};
}

void queue_to_entered(benchmark::State& state, bool fsync) try {
    const RingsideHost host{{.config = "[limits]\nrequests_per_second = 1000\n"}};
    Client client{host.endpoint()};
    ask<event::LoggedIn>(client, request::Login{"queue-bench-device"});
    if (!fsync) turn_fsync_off(host.run().redis_socket());

    std::vector<double> seconds;
    while (state.KeepRunning()) {
        std::this_thread::sleep_for(pause);
        const auto start = Clock::now();
        ask<event::Entered>(client, request::Queue{"relay"});
        seconds.push_back(std::chrono::duration<double>{Clock::now() - start}.count());
        state.SetIterationTime(seconds.back());
        ask<event::Settled, event::Refunded>(client, request::Leave{});
    }

    std::ranges::sort(seconds);
    state.counters["p50_ms"] = 1000 * seconds[seconds.size() / 2];
    state.counters["p99_ms"] = 1000 * seconds[seconds.size() * 99 / 100];
} catch (const Failure& failure) {
    state.SkipWithError(failure.what());
}

void sampled(benchmark::internal::Benchmark* run) {
    run->Iterations(samples)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(queue_to_entered, fsync_always, true)->Apply(sampled);
BENCHMARK_CAPTURE(queue_to_entered, fsync_off, false)->Apply(sampled);

}  // namespace
}  // namespace ringside::bench

BENCHMARK_MAIN();
