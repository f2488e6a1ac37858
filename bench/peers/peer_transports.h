#pragma once

#include <zmq.h>

#include <optional>
#include <thread>

#include "bench/micro/transports.h"
#include "tests/support/temp_directory.h"

extern "C" {
#include <iceoryx_binding_c/log.h>
#include <iceoryx_binding_c/publisher.h>
#include <iceoryx_binding_c/runtime.h>
#include <iceoryx_binding_c/subscriber.h>
}

/// The queues of transports.h, on ZeroMQ and iceoryx. Neither has a call for a batch, so a batch travels as
/// one large message.
namespace ringside::bench {

/// PUSH and PULL over `ipc://`. It blocks, since spinning would starve its I/O thread on the same core.
template <std::size_t Batch>
class ZeroMq {
public:
    static constexpr std::size_t batch = Batch;

    void send(std::uint64_t first) {
        const Messages messages = batch_from<Batch>(first);
        if (!socket_) open(ZMQ_PUSH, ZMQ_SNDHWM, ::zmq_connect);
        ensure(::zmq_send(socket_.get(), &messages, sizeof messages, 0) == sizeof messages);
    }

    void receive(auto handle) {
        Messages messages;
        if (!socket_) open(ZMQ_PULL, ZMQ_RCVHWM, ::zmq_bind);
        ensure(::zmq_recv(socket_.get(), &messages, sizeof messages, 0) == sizeof messages);
        for (const Message& message : messages) handle(message);
    }

private:
    using Messages = std::array<Message, Batch>;
    using Handle = std::unique_ptr<void, int (*)(void*)>;

    /// At first use, since a context does not survive a fork.
    void open(int type, int limit_option, int (*attach)(void*, const char*)) {
        context_.reset(::zmq_ctx_new());
        socket_.reset(::zmq_socket(context_.get(), type));
        const auto set = [&](int option, int value) {
            ensure(::zmq_setsockopt(socket_.get(), option, &value, sizeof value) == 0);
        };
        set(limit_option, queue_bytes / sizeof(Messages));
        set(ZMQ_LINGER, 0);
        set(ZMQ_RECONNECT_IVL, 1);
        ensure(attach(socket_.get(), ("ipc://" + (folder_.path() / "socket").string()).c_str()) == 0);
    }

    test::TempDirectory folder_;
    Handle context_{nullptr, ::zmq_ctx_term};
    Handle socket_{nullptr, ::zmq_close};
};

/// Written in place, and read by spinning. It needs `iox-roudi`, which scripts/bench runs beside it.
template <std::size_t Batch>
class Iceoryx {
public:
    static constexpr std::size_t batch = Batch;

    // Ports live in shared memory, so the child can use those that its parent opened.
    Iceoryx() {
        static unsigned topics = 0;
        const std::string topic = std::to_string(Batch) + '-' + std::to_string(++topics);
        ::iox_set_loglevel(Iceoryx_LogLevel_Error);
        ::iox_runtime_init("ringside-bench");

        iox_pub_options_t sending;
        ::iox_pub_options_init(&sending);
        sending.subscriberTooSlowPolicy = ConsumerTooSlowPolicy_WAIT_FOR_CONSUMER;
        publisher_.reset(::iox_pub_init(&publisher_storage_, "ringside", "bench", topic.c_str(), &sending));

        iox_sub_options_t receiving;
        ::iox_sub_options_init(&receiving);
        receiving.queueCapacity = std::min(longest_queue, queue_bytes / sizeof(Messages));
        receiving.queueFullPolicy = QueueFullPolicy_BLOCK_PRODUCER;
        subscriber_.reset(
            ::iox_sub_init(&subscriber_storage_, "ringside", "bench", topic.c_str(), &receiving));
        while (!::iox_pub_has_subscribers(publisher_.get()))
            std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }

    void send(std::uint64_t first) {
        void* chunk = nullptr;
        ensure(::iox_pub_loan_chunk(publisher_.get(), &chunk, sizeof(Messages)) == AllocationResult_SUCCESS);
        new (chunk) Messages{batch_from<Batch>(first)};
        ::iox_pub_publish_chunk(publisher_.get(), chunk);
    }

    void receive(auto handle) {
        const void* chunk = nullptr;
        if (::iox_sub_take_chunk(subscriber_.get(), &chunk) != ChunkReceiveResult_SUCCESS) return;
        const Messages& messages = *static_cast<const Messages*>(chunk);
        for (const Message& message : messages) handle(message);
        ::iox_sub_release_chunk(subscriber_.get(), chunk);
    }

private:
    using Messages = std::array<Message, Batch>;
    static constexpr std::size_t longest_queue = 256;

    iox_pub_storage_t publisher_storage_{};
    iox_sub_storage_t subscriber_storage_{};
    std::unique_ptr<cpp2c_Publisher, void (*)(iox_pub_t)> publisher_{nullptr, ::iox_pub_deinit};
    std::unique_ptr<cpp2c_Subscriber, void (*)(iox_sub_t)> subscriber_{nullptr, ::iox_sub_deinit};
};

}  // namespace ringside::bench
