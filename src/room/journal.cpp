#include "room/journal.h"

#include "base/log.h"

namespace ringside {
namespace {

constexpr std::size_t page_bytes = 4096;
/// Of a Segment, which shares the first page.
constexpr std::size_t segment_header_bytes = 128;
constexpr std::size_t least_event_space = std::size_t{8} * 1024;

}  // namespace

Journal::Journal(RoomMemory& memory, RoomId room, RoomMemory::Region region) : memory_(&memory), room_(room) {
    attach(region);
    opened_at_ = header_->opened_at;
}

void Journal::attach(RoomMemory::Region region) {
    header_ = reinterpret_cast<Header*>(region.data());
    capacity_ = (region.size() - sizeof(Header)) / 16 * 8;
    slot_ = region.data() + sizeof(Header) + sequence() % 2 * capacity_;
    used_ = std::min<std::size_t>(active().used, capacity_);
}

void Journal::checkpoint(Bytes saved, std::uint32_t hash, bool is_published) {
    checkpoint_bytes_ = event_footprint(saved.size());
    const auto start = [&] {
        const std::uint32_t next = sequence() + 1;
        slot_ = reinterpret_cast<std::uint8_t*>(header_ + 1) + next % 2 * capacity_;
        used_ = checkpoint_bytes_;
        write(slot_, EventKind::checkpoint, hash, saved, {});
        Slot& spare = header_->slots[next % 2];
        spare.used.store(static_cast<std::uint32_t>(used_), std::memory_order_relaxed);
        spare.published.store({is_published ? static_cast<std::uint32_t>(used_) : 0, hash},
                              std::memory_order_relaxed);
        header_->sequence.store(next, std::memory_order_release);
    };
    const std::size_t needed = checkpoint_bytes_ + std::max(least_event_space, checkpoint_bytes_ / 2);
    const bool is_oversized = capacity_ > 4 * std::max(needed, used_);
    if (capacity_ + least_event_space / 4 < needed || is_oversized || !is_shared())
        return move_to(needed, start);
    start();
}

void Journal::move_to(std::size_t capacity, const std::function<void()>& start) {
    const std::size_t pages =
        (segment_header_bytes + sizeof(Header) + 2 * capacity + page_bytes - 1) / page_bytes;
    const std::size_t size = pages * page_bytes - segment_header_bytes;
    const Header* old = header_;
    const Bytes old_events = events();
    const auto fill = [&](RoomMemory::Region region) {
        auto* fresh = reinterpret_cast<Header*>(region.data());
        fresh->opened_at = opened_at_;
        if (old != nullptr) fresh->sequence = old->sequence.load();
        attach(region);
        if (start) return start();
        std::ranges::copy(old_events, slot_);
        active().used = static_cast<std::uint32_t>(used_ = old_events.size());
        active().published = old->slots[sequence() % 2].published.load();
    };
    if (!memory_->replace(room_, size, fill).empty()) {
        private_ = Buffer{};
        return;
    }
    if (old != nullptr && is_shared())
        log::error({.room = room_}, "the room will not survive a crash, for lack of shared memory");
    Buffer fallback(size);
    fill(fallback);
    private_ = std::move(fallback);
    // A stale journal would take the match back in time.
    release();
}

}  // namespace ringside
