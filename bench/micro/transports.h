#pragma once

#include <boost/interprocess/ipc/message_queue.hpp>
#include <boost/lockfree/spsc_queue.hpp>

#include "bench/harness/forked.h"
#include "shm/ring.h"

/// One-way queues between a parent and its child, each with room for 256 KiB.
///
/// `send(first)` waits for space and sends `batch` messages, numbered from `first`.
/// `receive(handle)` hands over those that have come, if any.
namespace ringside::bench {

struct Message {
    Message() = default;
    explicit Message(std::uint64_t number) { words.fill(number); }

    std::array<std::uint64_t, 8> words;
};

inline constexpr std::size_t queue_bytes = std::size_t{256} * 1024;

template <std::size_t Count>
std::array<Message, Count> batch_from(std::uint64_t first) {
    std::array<Message, Count> batch;
    for (Message& message : batch) message = Message{first++};
    return batch;
}

template <std::size_t Batch>
class RingsideRing {
public:
    static constexpr std::size_t batch = Batch;

    void send(std::uint64_t first) {
        for (std::uint64_t number = first; number != first + Batch; ++number) {
            std::uint8_t* out = nullptr;
            while (out == nullptr) out = writer_.claim(sizeof(Message));
            new (out) Message{number};
            writer_.commit(RecordKind::input, sizeof(Message));
        }
        writer_.publish();
    }

    void receive(auto handle) {
        if (!reader_.refresh()) return;
        while (const auto record = reader_.next()) {
            handle(*reinterpret_cast<const Message*>(record->bytes.data()));
        }
        reader_.release();
    }

private:
    SharedBytes memory_{ring_bytes(queue_bytes)};
    RingWriter writer_{memory_.bytes()};
    RingReader reader_{memory_.bytes()};
};

template <std::size_t Batch>
class SpscQueue {
public:
    static constexpr std::size_t batch = Batch;

    void send(std::uint64_t first) {
        const auto messages = batch_from<Batch>(first);
        if constexpr (Batch == 1) {
            while (!queue_->push(messages[0])) {
            }
        } else {
            for (std::size_t sent = 0; sent < Batch;) sent += queue_->push(&messages[sent], Batch - sent);
        }
    }

    void receive(auto handle) { queue_->consume_all(handle); }

private:
    // It keeps one slot empty, so this makes its size a power of two.
    using Capacity = boost::lockfree::capacity<queue_bytes / sizeof(Message) - 1>;

    Shared<boost::lockfree::spsc_queue<Message, Capacity>> queue_;
};

enum class Waiting : std::uint8_t { spinning, blocking };

/// It has no call for a batch, so a batch travels as one large message.
template <std::size_t Batch, Waiting How>
class MessageQueue {
public:
    static constexpr std::size_t batch = Batch;

    // A child inherits the mapping, so the name can go at once.
    MessageQueue() { Queue::remove(name_.c_str()); }

    void send(std::uint64_t first) {
        const Messages messages = batch_from<Batch>(first);
        if constexpr (How == Waiting::blocking) return queue_.send(&messages, sizeof messages, 0);
        while (!queue_.try_send(&messages, sizeof messages, 0)) {
        }
    }

    void receive(auto handle) {
        Messages messages;
        std::size_t size = 0;
        unsigned priority = 0;
        if constexpr (How == Waiting::blocking) {
            queue_.receive(&messages, sizeof messages, size, priority);
        } else if (!queue_.try_receive(&messages, sizeof messages, size, priority)) {
            return;
        }
        for (const Message& message : messages) handle(message);
    }

private:
    using Queue = boost::interprocess::message_queue;
    using Messages = std::array<Message, Batch>;

    std::string name_ = "ringside-bench-" + std::to_string(::getpid());
    Queue queue_{boost::interprocess::create_only, name_.c_str(), queue_bytes / sizeof(Messages),
                 sizeof(Messages), boost::interprocess::permissions{0600}};
};

}  // namespace ringside::bench
