// The ring beside Boost's queues, and as ring_peers_bench beside ZeroMQ and iceoryx too, between two
// processes on two cores.
#include <benchmark/benchmark.h>

#include "bench/harness/cpu.h"
#include "bench/micro/gate_rings.h"
#include "bench/micro/transports.h"
#include "shm/fan_out.h"

#ifdef RINGSIDE_RING_PEERS
#include "bench/peers/peer_transports.h"
#endif

namespace ringside::bench {
namespace {

/// Runs `turn` for ever on the other core.
template <class Turn>
Forked on_other_core(Turn turn) {
    const Cores cores = two_cores();
    pin_to(cores.driver);
    return Forked{[&] {
        pin_to(cores.server);
        while (true) turn();
    }};
}

/// Cores of a virtual machine move nearer and further apart, and every figure here moves with them.
void note_cache_line_round_trip(benchmark::State& state) {
    struct Lines {
        alignas(128) std::atomic<std::uint64_t> ping;
        alignas(128) std::atomic<std::uint64_t> pong;
    };
    const Shared<Lines> lines;
    const Forked echo = on_other_core([&lines = *lines, seen = std::uint64_t{0}]() mutable {
        while (lines.ping.load(std::memory_order_acquire) == seen) {
        }
        lines.pong.store(++seen, std::memory_order_release);
    });

    constexpr int trips = 200;
    std::array<Duration, 21> samples{};
    for (std::uint64_t number = 0; Duration & sample : samples) {
        const TimePoint start = Clock::now();
        for (int trip = 0; trip < trips; ++trip) {
            lines->ping.store(++number, std::memory_order_release);
            while (lines->pong.load(std::memory_order_acquire) != number) {
            }
        }
        sample = Clock::now() - start;
    }
    std::ranges::sort(samples);
    state.counters["cache_line_ns"] = seconds_of(samples[samples.size() / 2]) * 1e9 / trips;
}

/// How much the consumer has found to be right.
struct alignas(128) Tally {
    std::atomic<std::uint64_t> count;
};

void report_delivered(benchmark::State& state, const Tally& tally, std::uint64_t sent) {
    const TimePoint deadline = Clock::now() + 10s;
    while (tally.count != sent) {
        if (Clock::now() > deadline) return state.SkipWithError("messages were lost or changed");
    }
    state.SetItemsProcessed(static_cast<std::int64_t>(sent));
}

bool is_number(const Message& message, std::uint64_t number) {
    return message.words.front() == number && message.words.back() == number;
}

template <class Transport>
void throughput(benchmark::State& state) {
    note_cache_line_round_trip(state);
    Transport queue;
    const Shared<Tally> tally;
    const Forked consumer = on_other_core([&] {
        std::uint64_t next = tally->count.load(std::memory_order_relaxed);
        queue.receive([&](const Message& message) { next += is_number(message, next) ? 1 : 0; });
        tally->count.store(next, std::memory_order_relaxed);
    });

    std::uint64_t sent = 0;
    for (; state.KeepRunningBatch(Transport::batch); sent += Transport::batch) queue.send(sent);
    report_delivered(state, *tally, sent);
}

template <class Transport>
void round_trip(benchmark::State& state) {
    note_cache_line_round_trip(state);
    Transport there;
    Transport back;
    const Forked echo =
        on_other_core([&] { there.receive([&](const Message& message) { back.send(message.words[0]); }); });

    std::uint64_t right = 0;
    for (std::uint64_t number = 0; state.KeepRunning(); ++number) {
        there.send(number);
        for (bool answered = false; !answered;) {
            back.receive([&](const Message& message) {
                answered = true;
                right += is_number(message, number) ? 1 : 0;
            });
        }
    }
    if (std::cmp_not_equal(right, state.iterations())) state.SkipWithError("messages were changed");
}

/// A broadcast to a room of 20 whose members are spread over the agents. One process reads for all agents.
/// Items are recipients.
void fan_out(benchmark::State& state) {
    constexpr unsigned members = 20;
    constexpr unsigned batch = 32;
    note_cache_line_round_trip(state);
    const auto agents = static_cast<unsigned>(state.range(0));
    GateRings rings{agents};
    const Shared<Tally> tally;
    const Forked consumer = on_other_core([&] {
        std::uint64_t reached = tally->count.load(std::memory_order_relaxed);
        for (unsigned agent = 0; agent < agents; ++agent) {
            rings.read(agent, [&](Bytes record) {
                const auto delivery = Delivery::parse(record);
                for (std::size_t index = 0; delivery && index < delivery->recipient_count(); ++index) {
                    reached += gate_of(delivery->recipient(index)) == agent ? 1 : 0;
                }
            });
        }
        tally->count.store(reached, std::memory_order_relaxed);
    });

    std::array<ConnectionId, members> room{};
    for (unsigned seat = 0; seat < members; ++seat)
        room.at(seat) = make_connection_id(seat % agents, seat + 1, 0);
    FanOut broadcast{rings};
    while (state.KeepRunningBatch(batch)) {
        for (const Message& message : batch_from<batch>(0)) {
            for (const ConnectionId member : room) broadcast.add(member);
            broadcast.deliver(object_bytes(message));
        }
        while (rings.publish()) {
        }
    }
    report_delivered(state, *tally, state.iterations() * members);
}

template <template <std::size_t> class Transport>
void add_transport(const std::string& name) {
    benchmark::RegisterBenchmark(("batches_of_32/" + name).c_str(), throughput<Transport<32>>)->UseRealTime();
    benchmark::RegisterBenchmark(("singly/" + name).c_str(), throughput<Transport<1>>)->UseRealTime();
    benchmark::RegisterBenchmark(("round_trip/" + name).c_str(), round_trip<Transport<1>>)->UseRealTime();
}

template <std::size_t Batch>
using SpinningMessageQueue = MessageQueue<Batch, Waiting::spinning>;
template <std::size_t Batch>
using BlockingMessageQueue = MessageQueue<Batch, Waiting::blocking>;

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    using namespace ringside::bench;
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    add_transport<RingsideRing>("ringside");
    add_transport<SpscQueue>("spsc_queue");
    add_transport<SpinningMessageQueue>("message_queue_spinning");
    add_transport<BlockingMessageQueue>("message_queue_blocking");
#ifdef RINGSIDE_RING_PEERS
    add_transport<ZeroMq>("zeromq");
    add_transport<Iceoryx>("iceoryx");
#endif
    benchmark::RegisterBenchmark("fan_out", fan_out)
        ->ArgName("agents")
        ->DenseRange(1, ringside::max_gates)
        ->UseRealTime();
    benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
    std::fprintf(stderr, "ring_bench: %s\n", error.what());
    return 1;
}
