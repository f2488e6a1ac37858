// Building and verifying the frames that carry a game's traffic.

#include <benchmark/benchmark.h>

#include "wire/frame.h"

namespace ringside::bench {
namespace {

constexpr std::uint32_t message_bytes = 24;

Bytes build_input(FrameBuilder& frames, const Buffer& payload) {
    auto& table = frames.begin();
    return frames.finish(wire::CreateInput(table, 1, 1, table.CreateVector(payload)));
}

wire::RoomMessagesT batch_of(std::size_t count) {
    return {.first = 1,
            .headers = std::vector(count, wire::MessageHeader{message_bytes, 0}),
            .data = Buffer(count * message_bytes)};
}

template <class Frame>
void time_verifying(benchmark::State& state, Bytes frame) {
    const Buffer body{frame.begin() + frame_prefix_bytes, frame.end()};
    FrameVerifier verifier;
    while (state.KeepRunning()) {
        if (verifier.verify<Frame>(body) == nullptr) return state.SkipWithError("the frame was refused");
        benchmark::ClobberMemory();
    }
    state.counters["frame_bytes"] = static_cast<double>(frame.size());
}

void build_an_input(benchmark::State& state) {
    FrameBuilder frames;
    const Buffer payload(state.range(0));
    while (state.KeepRunning()) benchmark::DoNotOptimize(build_input(frames, payload));
}

void verify_an_input(benchmark::State& state) {
    FrameBuilder frames;
    time_verifying<wire::ClientFrame>(state, build_input(frames, Buffer(state.range(0))));
}

void build_a_batch(benchmark::State& state) {
    FrameBuilder frames;
    const wire::RoomMessagesT batch = batch_of(state.range(0));
    while (state.KeepRunning()) benchmark::DoNotOptimize(frames.build(batch));
}

void verify_a_batch(benchmark::State& state) {
    FrameBuilder frames;
    time_verifying<wire::ServerFrame>(state, frames.build(batch_of(state.range(0))));
}

BENCHMARK(build_an_input)->ArgName("bytes")->Arg(16)->Arg(1024);
BENCHMARK(verify_an_input)->ArgName("bytes")->Arg(16)->Arg(1024);
BENCHMARK(build_a_batch)->ArgName("messages")->Arg(10)->Arg(1000);
BENCHMARK(verify_a_batch)->ArgName("messages")->Arg(10)->Arg(1000);

}  // namespace
}  // namespace ringside::bench

BENCHMARK_MAIN();
