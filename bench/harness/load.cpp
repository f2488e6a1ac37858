#include "bench/harness/load.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

#include <cerrno>
#include <random>

#include "base/descriptor.h"
#include "base/error.h"
#include "bench/harness/memory.h"
#include "bots/histogram.h"

namespace ringside::bench {
namespace {

constexpr unsigned most_joining = 128;
constexpr Duration join_patience = 30s;
/// A message that has not come this long after the window is lost.
constexpr Duration drain_patience = 3s;

/// Opens every message.
struct Stamp {
    TimePoint due;
    std::uint64_t sender;
};

struct Client {
    Descriptor socket;
    std::unique_ptr<Protocol> protocol;
    bool entered = false;
    unsigned members = 0;
    /// Deliveries of its messages that have yet to be seen.
    std::int64_t owed = 0;
};

Duration duration_of(double seconds) {
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
}

std::uint32_t micros_of(Duration duration) { return static_cast<std::uint32_t>(duration / 1us); }

Descriptor connect_to_loopback(std::uint16_t port) {
    Descriptor socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (!socket) fail_with_errno("cannot open a socket (is ulimit -Hn above --clients?)");
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int on = 1;
    if (::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        fail_with_errno("cannot connect");
    }
    return socket;
}

/// It never sleeps: waking it would cost the server's core, and real clients are on other machines.
class Generator {
public:
    Generator(const Server& server, const Workload& workload)
        : server_(server), workload_(workload), message_(workload.message_bytes) {}

    Measurement run(unsigned seed) {
        result_.empty_kib = memory_kib(server_);
        join();
        count_members();
        schedule(seed);
        play_until(window_start_);
        measure_window();
        // The load goes on, so the window's last messages meet the same server as its first.
        const TimePoint give_up = Clock::now() + drain_patience;
        while ((owed_ > 0 || next_due() < window_end_) && Clock::now() < give_up) turn();
        result_.loaded_kib = memory_kib(server_);
        return conclude();
    }

private:
    struct Slot {
        Duration phase;
        unsigned client;
    };

    void join() {
        TimePoint deadline = Clock::now() + join_patience;
        while (entered_ < workload_.clients) {
            const unsigned before = entered_;
            if (clients_.size() < std::min(workload_.clients, entered_ + most_joining)) add_client();
            poll();
            if (entered_ != before) deadline = Clock::now() + join_patience;
            if (Clock::now() > deadline)
                throw Failure{"only " + std::to_string(entered_) + " clients entered"};
        }
    }

    void add_client() {
        const auto index = static_cast<unsigned>(clients_.size());
        Client& client = clients_.emplace_back(
            Client{connect_to_loopback(server_.port()), server_.make_client(index, Clock::now())});
        epoll_event interest{.events = EPOLLIN | EPOLLET, .data = {.u32 = index}};
        if (::epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, client.socket.get(), &interest) != 0) {
            fail_with_errno("epoll_ctl");
        }
        follow_up(client);
    }

    void count_members() {
        std::map<std::optional<std::uint64_t>, unsigned> members;
        for (const Client& client : clients_) ++members[client.protocol->room()];
        for (Client& client : clients_) client.members = members[client.protocol->room()];
        result_.rooms = members.size();
    }

    void schedule(unsigned seed) {
        std::mt19937_64 random{seed};
        for (unsigned client = 0; client < workload_.clients; ++client) {
            slots_.push_back({Duration{random() % period_.count()}, client});
        }
        std::ranges::sort(slots_, {}, &Slot::phase);
        period_start_ = Clock::now();
        window_start_ = period_start_ + duration_of(workload_.warm_up_s);
        window_end_ = window_start_ + duration_of(workload_.window_s);
    }

    void measure_window() {
        const int core = two_cores().server;
        const CpuByRole cpu_before = cpu_used(processes_);
        const double idle_before = idle_seconds(core);
        const TimePoint start = Clock::now();
        deliveries_ = reads_ = 0;
        spare_ = {};

        play_until(window_end_);

        result_.cpu = cpu_used(processes_) - cpu_before;
        result_.seconds = seconds_of(Clock::now() - start);
        result_.core_busy = 1 - (idle_seconds(core) - idle_before) / result_.seconds;
        result_.generator_busy = 1 - seconds_of(spare_) / result_.seconds;
        result_.deliveries = deliveries_;
        result_.reads = reads_;
    }

    Measurement conclude() {
        for (const Client& client : clients_) {
            (client.owed > 0 ? result_.lost : result_.surplus) += std::abs(client.owed);
        }
        result_.p50_ms = latency_.quantile(0.5) / 1e3;
        result_.p99_ms = latency_.quantile(0.99) / 1e3;
        result_.generator_lag_p99_ms = lag_.quantile(0.99) / 1e3;
        return result_;
    }

    void play_until(TimePoint end) {
        while (Clock::now() < end) turn();
    }

    void turn() {
        const TimePoint start = Clock::now();
        const std::uint64_t reads_before = reads_;
        // Bounded, so that a generator that has fallen behind still reads.
        std::size_t sent = 0;
        for (; sent < ready_.size() && next_due() <= Clock::now(); ++sent) send_next();
        poll();
        if (sent == 0 && reads_ == reads_before) spare_ += Clock::now() - start;
    }

    [[nodiscard]] TimePoint next_due() const { return period_start_ + slots_[next_slot_].phase; }
    [[nodiscard]] bool is_measured(TimePoint due) const { return due >= window_start_ && due < window_end_; }

    void send_next() {
        const Stamp stamp{next_due(), slots_[next_slot_].client};
        next_slot_ = (next_slot_ + 1) % slots_.size();
        if (next_slot_ == 0) period_start_ += period_;

        Client& client = clients_[stamp.sender];
        const TimePoint now = Clock::now();
        std::ranges::copy(object_bytes(stamp), message_.begin());
        client.protocol->send(message_, now);
        follow_up(client);
        if (!is_measured(stamp.due)) return;
        lag_.record(micros_of(now - stamp.due));
        client.owed += client.members;
        owed_ += client.members;
    }

    void poll() {
        const int count = ::epoll_wait(epoll_.get(), ready_.data(), static_cast<int>(ready_.size()), 0);
        for (int i = 0; i < count; ++i) read(clients_[ready_.at(i).data.u32]);

        next_advanced_ = (next_advanced_ + 1) % clients_.size();
        clients_[next_advanced_].protocol->advance(Clock::now());
        follow_up(clients_[next_advanced_]);
    }

    void read(Client& client) {
        for (auto size = std::ssize(input_); size == std::ssize(input_);) {
            size = ::recv(client.socket.get(), input_.data(), input_.size(), MSG_DONTWAIT);
            if (size < 0 && errno == EAGAIN) break;
            if (size <= 0) throw Failure{"the server closed a connection"};
            ++reads_;
            const TimePoint now = Clock::now();
            arrived_.clear();
            client.protocol->receive(Bytes{input_}.first(size), now, arrived_);
            count_arrived(now);
        }
        follow_up(client);
    }

    void count_arrived(TimePoint now) {
        if (arrived_.size() % message_.size() != 0) throw Failure{"the server changed a message's size"};
        for (Bytes rest = arrived_; !rest.empty(); rest = rest.subspan(message_.size())) {
            const auto stamp = read_object<Stamp>(rest);
            if (stamp.sender >= clients_.size() || stamp.due > now)
                throw Failure{"the server changed a message"};
            ++deliveries_;
            if (!is_measured(stamp.due)) continue;
            latency_.record(micros_of(now - stamp.due));
            --clients_[stamp.sender].owed;
            --owed_;
        }
    }

    /// What the socket does not take now is tried again when the client is next visited.
    void follow_up(Client& client) {
        if (!client.entered && client.protocol->room()) {
            client.entered = true;
            ++entered_;
        }
        const Bytes output = client.protocol->output();
        if (output.empty()) return;
        const auto size =
            ::send(client.socket.get(), output.data(), output.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (size < 0 && errno != EAGAIN) fail_with_errno("cannot send");
        if (size > 0) client.protocol->written(size);
    }

    [[nodiscard]] std::vector<RoleProcess> charged_processes() const {
        std::vector<RoleProcess> processes = server_.processes();
        std::erase_if(processes, [](const RoleProcess& process) { return process.role == "redis"; });
        if (const int pid = ksoftirqd_of(two_cores().server)) processes.push_back({"ksoftirqd", pid});
        return processes;
    }

    const Server& server_;
    const Workload& workload_;
    std::vector<RoleProcess> processes_ = charged_processes();
    Descriptor epoll_{::epoll_create1(EPOLL_CLOEXEC)};
    std::array<epoll_event, 64> ready_{};
    std::vector<Client> clients_;
    unsigned entered_ = 0;
    std::size_t next_advanced_ = 0;
    Buffer message_;
    Buffer input_ = Buffer(std::size_t{64} * 1024);
    Buffer arrived_;

    Duration period_ = duration_of(1 / workload_.rate);
    std::vector<Slot> slots_;
    std::size_t next_slot_ = 0;
    TimePoint period_start_;
    TimePoint window_start_ = never;
    TimePoint window_end_ = never;

    std::int64_t owed_ = 0;
    std::uint64_t deliveries_ = 0;
    std::uint64_t reads_ = 0;
    Duration spare_{};
    play::Histogram latency_;
    play::Histogram lag_;
    Measurement result_;
};

}  // namespace

Measurement run_load(const Server& server, const Workload& workload, unsigned seed) {
    pin_to(two_cores().driver);
    return Generator{server, workload}.run(seed);
}

}  // namespace ringside::bench
