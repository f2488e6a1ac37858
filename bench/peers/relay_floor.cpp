// The least that a room relay can cost: one process on io_uring, with no protocol, accounts or game.
// Clients fill rooms in the order that they connect, and each member gets every message of its room.
// It shares no I/O code with Ringside, so a slow loop there cannot hide in the ratio.
#include <liburing.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstdio>
#include <thread>

#include "base/bytes.h"
#include "base/descriptor.h"
#include "base/error.h"
#include "base/time.h"

namespace ringside::bench {
namespace {

struct Settings {
    unsigned clients;
    unsigned room_size;
    unsigned message_bytes;
    /// Zero sends at the end of each turn of the loop.
    unsigned tick_ms;
};

/// For calls that return a negative error number.
int check(int result, const char* what) {
    if (result >= 0) return result;
    errno = -result;
    fail_with_errno(what);
}

/// On a free port of the loopback address, which it prints. Connections inherit TCP_NODELAY.
Descriptor listen_and_announce() {
    Descriptor listener{::socket(AF_INET, SOCK_STREAM, 0)};
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int on = 1;
    if (::setsockopt(listener.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) != 0 ||
        ::bind(listener.get(), name, size) != 0 || ::listen(listener.get(), SOMAXCONN) != 0 ||
        ::getsockname(listener.get(), name, &size) != 0) {
        fail_with_errno("cannot listen");
    }
    std::printf("ready 127.0.0.1:%u\n", ntohs(address.sin_port));
    std::fflush(stdout);
    return listener;
}

class Floor {
public:
    explicit Floor(Settings settings)
        : settings_(settings), clients_(settings.clients), rooms_(room_of(settings.clients - 1) + 1) {
        io_uring_params parameters{.cq_entries = 32768,
                                   .flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN |
                                            IORING_SETUP_TASKRUN_FLAG | IORING_SETUP_SUBMIT_ALL |
                                            IORING_SETUP_CQSIZE};
        check(io_uring_queue_init_params(1024, &ring_, &parameters), "cannot start io_uring");
        check(io_uring_register_ring_fd(&ring_), "cannot register the ring");
        check(io_uring_register_files_sparse(&ring_, settings.clients), "cannot register sockets");
        provide_buffers();
        listener_ = listen_and_announce();
        accept_next();
    }

    /// Wakes once a millisecond, never for a packet, and sends for the rooms whose turn it is.
    [[noreturn]] void run_ticks() {
        // At one accept a tick, the last clients would join after the measurement had begun.
        while (accepted_ < settings_.clients) {
            check_enter(io_uring_submit_and_wait(&ring_, 1));
            take_all_completions();
        }
        const TimePoint start = Clock::now();
        for (std::int64_t step = 0;;) {
            std::this_thread::sleep_until(start + step * 1ms);
            take_all_completions();
            // After a delay it catches up, but gives no room two turns.
            const std::int64_t due = (Clock::now() - start) / 1ms;
            for (step = std::max(step, due + 1 - settings_.tick_ms); step <= due; ++step) {
                const std::size_t phase = step % settings_.tick_ms;
                for (std::size_t room = phase; room < rooms_.size(); room += settings_.tick_ms) send(room);
            }
            submit();
        }
    }

    [[noreturn]] void run_at_once() {
        while (true) {
            check_enter(io_uring_submit_and_wait(&ring_, 1));
            take_all_completions();
            for (const std::size_t room : filled_) send(room);
            filled_.clear();
        }
    }

private:
    enum class Operation : std::uint8_t { accept, receive, send };

    struct Client {
        /// The start of a message whose rest has not come.
        Buffer partial;
        bool open = false;
    };

    static constexpr unsigned buffer_count = 2048;
    static constexpr unsigned buffer_bytes = 256;

    static void check_enter(int result) {
        if (result != -EINTR) check(result, "io_uring_enter");
    }

    [[nodiscard]] std::size_t room_of(unsigned client) const { return client / settings_.room_size; }

    void provide_buffers() {
        void* memory = ::mmap(nullptr, buffer_count * sizeof(io_uring_buf), PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (memory == MAP_FAILED) fail_with_errno("mmap");
        free_buffers_ = static_cast<io_uring_buf*>(memory);
        io_uring_buf_reg request{.ring_addr = reinterpret_cast<std::uint64_t>(memory),
                                 .ring_entries = buffer_count};
        check(io_uring_register_buf_ring(&ring_, &request, 0), "cannot register buffers");
        for (unsigned id = 0; id < buffer_count; ++id) give_back(id);
    }

    std::uint8_t* buffer(unsigned id) { return &buffers_[std::size_t{id} * buffer_bytes]; }

    // By hand, since in C++ the kernel's header misplaces `io_uring_buf_ring::bufs`. The ring's tail is
    // the first entry's reserved field.
    void give_back(unsigned id) {
        std::uint16_t& tail = free_buffers_->resv;
        io_uring_buf& entry = free_buffers_[tail % buffer_count];
        entry.addr = reinterpret_cast<std::uint64_t>(buffer(id));
        entry.len = buffer_bytes;
        entry.bid = static_cast<std::uint16_t>(id);
        io_uring_smp_store_release(&tail, static_cast<std::uint16_t>(tail + 1));
    }

    void submit() {
        if (io_uring_sq_ready(&ring_) > 0) check_enter(io_uring_submit(&ring_));
    }

    template <class Fill>
    void prepare(Operation operation, unsigned client, Fill fill) {
        while (io_uring_sq_space_left(&ring_) == 0) submit();
        io_uring_sqe* entry = io_uring_get_sqe(&ring_);
        fill(entry);
        entry->user_data = std::uint64_t{client} << 8 | static_cast<std::uint8_t>(operation);
    }

    void accept_next() {
        if (accepted_ == settings_.clients) return;
        prepare(Operation::accept, accepted_, [&](io_uring_sqe* entry) {
            io_uring_prep_accept_direct(entry, listener_.get(), nullptr, nullptr, 0, accepted_);
        });
    }

    void receive_from(unsigned client) {
        prepare(Operation::receive, client, [&](io_uring_sqe* entry) {
            io_uring_prep_recv_multishot(entry, static_cast<int>(client), nullptr, 0, 0);
            entry->flags |= IOSQE_FIXED_FILE | IOSQE_BUFFER_SELECT;
            entry->buf_group = 0;
        });
    }

    /// These sends end within the submission, and have a completion only if they fail or fall short.
    void send(std::size_t room) {
        Buffer& gathered = rooms_[room];
        if (gathered.empty()) return;
        const auto first = static_cast<unsigned>(room * settings_.room_size);
        for (unsigned client = first; client < std::min(first + settings_.room_size, accepted_); ++client) {
            if (!clients_[client].open) continue;
            prepare(Operation::send, client, [&](io_uring_sqe* entry) {
                io_uring_prep_send(entry, static_cast<int>(client), gathered.data(), gathered.size(),
                                   MSG_DONTWAIT | MSG_WAITALL | MSG_NOSIGNAL);
                entry->flags |= IOSQE_FIXED_FILE | IOSQE_CQE_SKIP_SUCCESS;
            });
        }
        sent_.push_back(room);
    }

    void take_all_completions() {
        // Their sends have been submitted by now.
        for (const std::size_t room : sent_) rooms_[room].clear();
        sent_.clear();
        // The kernel runs only some deferred completions a call.
        for (take_ready(); has_deferred_work(); take_ready()) check_enter(io_uring_get_events(&ring_));
    }

    [[nodiscard]] bool has_deferred_work() const {
        return (IO_URING_READ_ONCE(*ring_.sq.kflags) & (IORING_SQ_TASKRUN | IORING_SQ_CQ_OVERFLOW)) != 0;
    }

    void take_ready() {
        const unsigned ready = io_uring_cq_ready(&ring_);
        for (unsigned i = 0; i < ready; ++i) {
            const io_uring_cqe& completion = ring_.cq.cqes[(*ring_.cq.khead + i) & ring_.cq.ring_mask];
            const auto client = static_cast<unsigned>(completion.user_data >> 8);
            switch (static_cast<Operation>(completion.user_data)) {
                case Operation::accept: on_accept(completion.res); break;
                case Operation::receive: on_receive(client, completion); break;
                // A client that does not keep up hears no more, which shows as lost messages.
                case Operation::send: clients_[client].open = false; break;
            }
        }
        io_uring_cq_advance(&ring_, ready);
    }

    void on_accept(int result) {
        check(result, "accept");
        clients_[accepted_].open = true;
        receive_from(accepted_++);
        accept_next();
    }

    void on_receive(unsigned client, const io_uring_cqe& completion) {
        if (completion.res > 0) {
            const unsigned id = completion.flags >> IORING_CQE_BUFFER_SHIFT;
            gather(client, {buffer(id), static_cast<std::size_t>(completion.res)});
            give_back(id);
        } else if (completion.res != -ENOBUFS) {
            clients_[client].open = false;
            return;
        }
        if ((completion.flags & IORING_CQE_F_MORE) == 0) receive_from(client);
    }

    void gather(unsigned client, Bytes bytes) {
        Buffer& partial = clients_[client].partial;
        const std::size_t rest = (partial.size() + bytes.size()) % settings_.message_bytes;
        if (partial.size() + bytes.size() < settings_.message_bytes) return append(partial, bytes);

        Buffer& gathered = rooms_[room_of(client)];
        if (gathered.empty() && settings_.tick_ms == 0) filled_.push_back(room_of(client));
        append(gathered, partial);
        append(gathered, bytes.first(bytes.size() - rest));
        partial.assign(bytes.end() - static_cast<std::ptrdiff_t>(rest), bytes.end());
    }

    Settings settings_;
    io_uring ring_{};
    Descriptor listener_;
    Buffer buffers_ = Buffer(std::size_t{buffer_count} * buffer_bytes);
    io_uring_buf* free_buffers_ = nullptr;
    std::vector<Client> clients_;
    unsigned accepted_ = 0;
    /// The messages that each room has gathered.
    std::vector<Buffer> rooms_;
    std::vector<std::size_t> filled_;
    std::vector<std::size_t> sent_;
};

}  // namespace
}  // namespace ringside::bench

int main(int argc, char** argv) try {
    const auto number = [&](int index, int least) {
        if (argc != 5 || std::stoi(argv[index]) < least) {
            throw ringside::Failure{"usage: relay_floor CLIENTS ROOM_SIZE MESSAGE_BYTES TICK_MS"};
        }
        return static_cast<unsigned>(std::stoi(argv[index]));
    };
    const ringside::bench::Settings settings{number(1, 1), number(2, 1), number(3, 1), number(4, 0)};
    ringside::bench::Floor floor{settings};
    if (settings.tick_ms == 0) floor.run_at_once();
    floor.run_ticks();
} catch (const std::exception& error) {
    std::fprintf(stderr, "relay_floor: %s\n", error.what());
    return 1;
}
