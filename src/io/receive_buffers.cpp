#include "io/receive_buffers.h"

#include <atomic>
#include <cerrno>

#include "base/error.h"

namespace ringside {
namespace {

constexpr std::uint16_t group = 0;

}  // namespace

ReceiveBuffers::ReceiveBuffers(EventLoop& loop) : loop_(loop) {
    io_uring_buf_reg registration{.ring_addr = reinterpret_cast<std::uintptr_t>(memory_->ring.data()),
                                  .ring_entries = count,
                                  .bgid = group};
    errno = -io_uring_register_buf_ring(&loop.ring(), &registration, 0);
    if (errno != 0) fail_with_errno("cannot register io_uring receive buffers");
    for (unsigned index = 0; index < count; ++index) provide(index);
}

ReceiveBuffers::~ReceiveBuffers() { io_uring_unregister_buf_ring(&loop_.ring(), group); }

void ReceiveBuffers::prepare_receive(io_uring_sqe* entry, int fd) {
    io_uring_prep_recv_multishot(entry, fd, nullptr, 0, 0);
    entry->flags |= IOSQE_BUFFER_SELECT;
    entry->buf_group = group;
}

void ReceiveBuffers::provide(unsigned index) {
    io_uring_buf& entry = memory_->ring[tail_ % count];
    entry.addr = reinterpret_cast<std::uintptr_t>(memory_->buffers[index].data() + lead);
    entry.len = static_cast<std::uint32_t>(memory_->buffers[index].size() - lead);
    entry.bid = static_cast<std::uint16_t>(index);
    // The ring's tail overlays the reserved field of its first entry.
    std::atomic_ref{memory_->ring[0].resv}.store(++tail_, std::memory_order_release);
}

}  // namespace ringside
