#include "bench/harness/buffered_protocol.h"
#include "bench/harness/server_program.h"

namespace ringside::bench {
namespace {

class FloorClient final : public BufferedProtocol {
public:
    FloorClient(std::uint64_t room, std::size_t message_bytes) : room_(room), message_bytes_(message_bytes) {}

    [[nodiscard]] std::optional<std::uint64_t> room() const override { return room_; }
    void send(Bytes message, TimePoint /*now*/) override { write(message); }

private:
    std::size_t take(Bytes input, Buffer& messages) override {
        const Bytes whole = input.first(input.size() / message_bytes_ * message_bytes_);
        append(messages, whole);
        return whole.size();
    }

    std::uint64_t room_;
    std::size_t message_bytes_;
};

class FloorServer final : public Server {
public:
    explicit FloorServer(const Workload& workload)
        : workload_(workload),
          program_({"relay_floor", std::to_string(workload.clients), std::to_string(workload.room_size),
                    std::to_string(workload.message_bytes), std::to_string(workload.tick_ms)}) {}

    [[nodiscard]] std::uint16_t port() const override { return program_.port(); }
    [[nodiscard]] std::vector<RoleProcess> processes() const override { return {{"relay", program_.pid()}}; }

    [[nodiscard]] std::unique_ptr<Protocol> make_client(unsigned index, TimePoint /*now*/) const override {
        return std::make_unique<FloorClient>(index / workload_.room_size, workload_.message_bytes);
    }

private:
    Workload workload_;
    ServerProgram program_;
};

}  // namespace

std::unique_ptr<Server> start_floor(const Workload& workload) {
    return std::make_unique<FloorServer>(workload);
}

}  // namespace ringside::bench
