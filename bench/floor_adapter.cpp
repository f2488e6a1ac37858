#include "bench/server.h"
#include "bench/server_program.h"

namespace ringside::bench {
namespace {

class FloorClient final : public Protocol {
public:
    FloorClient(std::uint64_t room, std::size_t message_bytes) : room_(room), message_bytes_(message_bytes) {}

    [[nodiscard]] std::optional<std::uint64_t> room() const override { return room_; }
    void send(Bytes message, TimePoint /*now*/) override { append(output_, message); }

    void receive(Bytes bytes, TimePoint /*now*/, Buffer& messages) override {
        append(input_, bytes);
        const Bytes whole = Bytes{input_}.first(input_.size() / message_bytes_ * message_bytes_);
        append(messages, whole);
        drop_front(input_, whole.size());
    }

    [[nodiscard]] Bytes output() const override { return output_; }
    void written(std::size_t count) override { drop_front(output_, count); }

private:
    static void drop_front(Buffer& buffer, std::size_t count) {
        buffer.erase(buffer.begin(), buffer.begin() + static_cast<std::ptrdiff_t>(count));
    }

    std::uint64_t room_;
    std::size_t message_bytes_;
    Buffer input_;
    Buffer output_;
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
