#pragma once

#include <ringside/ids.h>

#include <memory>

#include "io/event_loop.h"

namespace ringside {

/// The buffers that the kernel fills for multishot receives. An idle socket holds none.
class ReceiveBuffers {
public:
    explicit ReceiveBuffers(EventLoop& loop);
    ReceiveBuffers(const ReceiveBuffers&) = delete;
    ReceiveBuffers& operator=(const ReceiveBuffers&) = delete;
    ~ReceiveBuffers();

    /// Makes `entry` a multishot receive on `fd`. It ends with -ENOBUFS when all buffers are in use.
    static void prepare_receive(io_uring_sqe* entry, int fd);

    /// Passes the completion's bytes, if any, to `use`, and gives the buffer back.
    template <class Use>
    void consume(const io_uring_cqe& completion, Use use) {
        if ((completion.flags & IORING_CQE_F_BUFFER) == 0) return;
        const unsigned index = completion.flags >> IORING_CQE_BUFFER_SHIFT;
        if (completion.res > 0) {
            use(Bytes{memory_->buffers[index].data() + lead, static_cast<std::size_t>(completion.res)});
        }
        provide(index);
    }

private:
    static constexpr unsigned count = 1024;
    /// This offset aligns a frame's body, which follows a 4-byte length, to 8 bytes.
    static constexpr unsigned lead = 4;

    struct alignas(4096) Memory {
        std::array<io_uring_buf, count> ring;
        /// An odd number of cache lines, so that the buffers' first lines spread over the cache.
        std::array<std::array<std::uint8_t, 1024 + 64>, count> buffers;
    };

    void provide(unsigned index);

    EventLoop& loop_;
    std::unique_ptr<Memory> memory_ = std::make_unique<Memory>();
    std::uint16_t tail_ = 0;
};

}  // namespace ringside
