// What clients that misbehave cost the players beside them: the p99 of `ringside bots` with and without.
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/resource.h>

#include <random>
#include <thread>

#include "bench/harness/memory.h"
#include "bench/harness/ringside_host.h"
#include "wire/frame.h"

namespace ringside::bench {
namespace {

constexpr unsigned players = 2000;
constexpr unsigned misbehaving_clients = 1000;
constexpr unsigned rounds = 3;
constexpr auto round_length = 12s;
constexpr Duration step = 100ms;
/// 2,000 a second, where 60 are allowed.
constexpr unsigned flood_inputs_per_step = 200;

enum class Habit : std::uint8_t { never_reads, dribbles, floods, sends_garbage };
constexpr std::array<std::string_view, 4> habit_names{"never-read", "dribble", "flood", "garbage"};

/// Those that never read sit in rooms with those that flood, so that they have plenty to leave unread.
class Misbehaver {
public:
    Misbehaver(Habit habit, unsigned number, std::uint16_t port)
        : habit_(habit), number_(number), port_(port) {}

    /// Returns true if the host had dropped it. It connects again at its next step.
    bool act() {
        if (!socket_) connect();
        const bool reads = habit_ != Habit::never_reads || !seated_;
        if ((!reads || read()) && misbehave()) return false;
        socket_ = {};
        return true;
    }

private:
    void connect() {
        socket_ = Descriptor{::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
        if (!socket_) fail_with_errno("socket");
        const sockaddr_in host{
            .sin_family = AF_INET, .sin_port = htons(port_), .sin_addr = {htonl(INADDR_LOOPBACK)}};
        // A failure shows at the first read.
        std::ignore = ::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&host), sizeof host);
        seated_ = false;
        input_.clear();
        output_.clear();
        if (habit_ == Habit::sends_garbage) return;
        append(output_, frames_.build(wire::HelloT{.version = protocol_version}));
        if (habit_ == Habit::dribbles) return append(output_, object_bytes(std::uint32_t{max_input_bytes}));
        append(output_,
               frames_.build(wire::LoginT{.device = fmt::format("misbehaving-client-{}", number_)}, 1));
        append(output_, frames_.build(wire::QueueT{.mode = "noisy"}, 2));
    }

    bool read() {
        static std::array<std::uint8_t, 65'536> chunk;
        ssize_t size = 0;
        while ((size = ::recv(socket_.get(), chunk.data(), chunk.size(), seated_ ? MSG_TRUNC : 0)) > 0) {
            if (!seated_) take_seat({chunk.data(), static_cast<std::size_t>(size)});
        }
        return size < 0 && errno == EAGAIN;
    }

    void take_seat(Bytes bytes) {
        append(input_, bytes);
        FrameVerifier verifier;
        while (!seated_ && input_.size() >= frame_prefix_bytes &&
               input_.size() - frame_prefix_bytes >= declared_frame_bytes(input_)) {
            const std::size_t size = declared_frame_bytes(input_);
            const auto* frame =
                verifier.verify<wire::ServerFrame>(Bytes{input_}.subspan(frame_prefix_bytes, size));
            if (frame == nullptr) throw Failure{"the host sent a malformed frame"};
            if (const auto* matched = frame->message_as_Matched()) {
                const wire::EnterT enter{
                    .room = matched->room(), .server = matched->server(), .token = *matched->token()};
                append(output_, frames_.build(enter, 3));
            }
            seated_ = frame->message_as_Entered() != nullptr;
            input_.erase(input_.begin(),
                         input_.begin() + static_cast<std::ptrdiff_t>(frame_prefix_bytes + size));
        }
    }

    bool misbehave() {
        if (output_.empty()) compose();
        const ssize_t sent = ::send(socket_.get(), output_.data(), output_.size(), MSG_NOSIGNAL);
        if (sent > 0) output_.erase(output_.begin(), output_.begin() + sent);
        return sent >= 0 || errno == EAGAIN;
    }

    void compose() {
        if (habit_ == Habit::dribbles) {
            output_.push_back(0);
        } else if (habit_ == Habit::sends_garbage) {
            // A believable length, so that the verifier has to look.
            append(output_, object_bytes(std::uint32_t{1024}));
            for (int word = 0; word < 128; ++word) append(output_, object_bytes(random_()));
        } else if (seated_ && habit_ == Habit::never_reads) {
            append(output_, frames_.build(wire::PingT{}, 4));
        } else if (seated_) {
            wire::InputT input{.payload = Buffer(16)};
            for (unsigned count = 0; count < flood_inputs_per_step; ++count) {
                input.number = ++inputs_;
                append(output_, frames_.build(input));
            }
        }
    }

    Habit habit_;
    unsigned number_;
    std::uint16_t port_;
    std::mt19937_64 random_{number_};
    FrameBuilder frames_;
    Descriptor socket_;
    Buffer input_;
    Buffer output_;
    std::uint32_t inputs_ = 0;
    bool seated_ = false;
};

using Drops = std::array<unsigned, habit_names.size()>;

void misbehave_for_a_round(std::uint16_t port, Drops& drops) {
    std::vector<Misbehaver> clients;
    clients.reserve(misbehaving_clients);
    for (unsigned number = 0; number < misbehaving_clients; ++number)
        clients.emplace_back(static_cast<Habit>(number % drops.size()), number, port);
    const TimePoint start = Clock::now();
    for (unsigned turn = 0; Clock::now() < start + round_length; ++turn) {
        if (turn % 20 == 0) std::this_thread::sleep_until(start + turn * step / misbehaving_clients);
        if (clients[turn % clients.size()].act()) ++drops.at(turn % drops.size());
    }
}

struct Round {
    double p99_ms = 0;
    double peak_pss_mib = 0;
};

/// On a host of its own, so that no round inherits another's seats or memory.
Round play_round(bool disturbed) {
    const RingsideHost host{{.config = "[modes.relay]\n[modes.noisy]\ngame = 'relay'\n"}};
    const std::vector<RoleProcess> processes = host.processes();

    const Shared<Drops> drops;
    std::fflush(stdout);
    Forked others{[&] {
        if (disturbed) misbehave_for_a_round(host.port(), *drops);
    }};
    Command bots =
        host.start({.players = players, .rate = 10, .seconds = static_cast<unsigned>(round_length.count())});

    Round round;
    for (const TimePoint end = Clock::now() + round_length; Clock::now() < end;) {
        std::this_thread::sleep_for(500ms);
        double total = 0;
        for (const RoleProcess& process : processes) total += rollup_kib(process, "Pss:") / 1024;
        round.peak_pss_mib = std::max(round.peak_pss_mib, total);
    }
    const CpuByRole cpu = cpu_used(processes);
    const Json report = bots.finish();
    if (others.wait() != 0) throw Failure{"the misbehaving clients failed"};
    if (report["exit_status"] != 0 || report.at("entered") < players)
        throw Failure{"the bots failed: " + report.dump()};
    round.p99_ms = report.at("latency_ms").at("p99");

    fmt::print(
        "{:9}  p99 {:6.1f} ms  peak PSS {:4.0f} MiB  players dropped {}  CPU s: gate {:.1f}, host {:.1f}",
        disturbed ? "disturbed" : "alone", round.p99_ms, round.peak_pss_mib,
        report.at("disconnects").get<unsigned>(), cpu.at("gate"), total_of(cpu));
    for (std::size_t habit = 0; disturbed && habit < drops->size(); ++habit)
        fmt::print("{} {} {}", habit == 0 ? "  dropped:" : ",", habit_names.at(habit), drops->at(habit));
    fmt::print("\n");
    return round;
}

void compare_rounds() {
    rlimit files{};
    ::getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    ::setrlimit(RLIMIT_NOFILE, &files);
    pin_to(two_cores().driver);

    std::array<std::vector<Round>, 2> results;
    for (unsigned round = 0; round < 2 * rounds; ++round)
        results.at(round % 2).push_back(play_round(round % 2 == 1));
    const auto median_p99 = [](std::vector<Round>& some) {
        std::ranges::sort(some, {}, &Round::p99_ms);
        return some[some.size() / 2].p99_ms;
    };
    const auto peak = [](const std::vector<Round>& some) {
        return std::ranges::max(some, {}, &Round::peak_pss_mib).peak_pss_mib;
    };
    auto& [alone, disturbed] = results;
    const double before = median_p99(alone);
    const double after = median_p99(disturbed);
    fmt::print("median p99: {:.1f} ms alone, {:.1f} ms disturbed, ratio {:.2f}\n", before, after,
               after / before);
    fmt::print("peak PSS: {:.0f} MiB alone, {:.0f} MiB disturbed\n", peak(alone), peak(disturbed));
}

}  // namespace
}  // namespace ringside::bench

int main() try { ringside::bench::compare_rounds(); } catch (const std::exception& error) {
    fmt::print(stderr, "misbehaving_bench: {}\n", error.what());
    return 1;
}
