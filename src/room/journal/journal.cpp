#include "room/journal/journal.h"

#include "base/log.h"

namespace ringside {
namespace {

constexpr std::size_t page_bytes = 4096;
/// A Segment's own header, which shares the first page.
constexpr std::size_t segment_header_bytes = 128;
constexpr std::size_t least_event_space = std::size_t{8} * 1024;

/// Calls `visit(kind, whole)` for each event, where `whole` has its header and padding too.
template <class Visit>
void for_each_event(Bytes events, Visit visit) {
    Bytes rest = events;
    while (const std::optional<RoomEvent> event = take_event(rest)) {
        visit(event->kind, events.first(events.size() - rest.size()));
        events = rest;
    }
}

}  // namespace

Journal::Journal(RoomMemory& memory, RoomId room, RoomMemory::Region region) : memory_(&memory), room_(room) {
    attach(region);
    opened_at_ = header_->opened_at;
    for_each_event(from_waiting(), [this](EventKind kind, Bytes whole) {
        if (kind == EventKind::waiting) waiting_bytes_ += whole.size();
    });
}

void Journal::attach(RoomMemory::Region region) {
    header_ = reinterpret_cast<Header*>(region.data());
    capacity_ = (region.size() - sizeof(Header)) / 16 * 8;
    slot_ = region.data() + sizeof(Header) + sequence() % 2 * capacity_;
    used_ = std::min<std::size_t>(active().used, capacity_);
}

void Journal::add_waiting(std::uint32_t hash, Bytes head, Bytes tail) {
    if (waiting_bytes_ == 0) active().waiting_from = static_cast<std::uint32_t>(used_);
    waiting_bytes_ += event_footprint(append(EventKind::waiting, hash, head, tail).bytes.size());
}

Bytes Journal::from_waiting() const {
    Bytes from = events().subspan(std::min<std::size_t>(active().waiting_from, used_));
    Bytes rest = from;
    while (const std::optional<RoomEvent> event = take_event(rest)) {
        if (event->kind == EventKind::waiting) return from;
        from = rest;
    }
    return {};
}

Bytes Journal::oldest_waiting() const {
    if (waiting_bytes_ == 0) return {};
    Bytes rest = from_waiting();
    return take_event(rest)->bytes;
}

void Journal::drop_oldest_waiting() {
    Bytes rest = from_waiting();
    waiting_bytes_ -= event_footprint(take_event(rest)->bytes.size());
    active().waiting_from = static_cast<std::uint32_t>(used_ - rest.size());
}

void Journal::copy_for_replay(Buffer& out) const {
    for_each_event(events(), [&](EventKind kind, Bytes whole) {
        if (kind != EventKind::waiting && kind != EventKind::routes) ringside::append(out, whole);
    });
}

void Journal::checkpoint(Bytes saved, std::uint32_t hash, bool is_published, Bytes routes) {
    const Bytes carried = waiting_bytes_ != 0 ? from_waiting() : Bytes{};
    checkpoint_bytes_ = event_footprint(saved.size()) + event_footprint(routes.size()) + waiting_bytes_;
    const auto start = [&] {
        const std::uint32_t next = sequence() + 1;
        slot_ = reinterpret_cast<std::uint8_t*>(header_ + 1) + next % 2 * capacity_;
        used_ = 0;
        const auto add = [&](EventKind kind, Bytes bytes) {
            write(slot_ + used_, kind, hash, bytes, {});
            used_ += event_footprint(bytes.size());
        };
        add(EventKind::checkpoint, saved);
        add(EventKind::routes, routes);
        for_each_event(carried, [&](EventKind kind, Bytes whole) {
            if (kind == EventKind::waiting) add(kind, take_event(whole)->bytes);
        });
        Slot& spare = header_->slots[next % 2];
        spare.waiting_from.store(0, std::memory_order_relaxed);
        spare.used.store(static_cast<std::uint32_t>(used_), std::memory_order_relaxed);
        spare.published.store({is_published ? static_cast<std::uint32_t>(used_) : 0, hash},
                              std::memory_order_relaxed);
        header_->sequence.store(next, std::memory_order_release);
        header_->blame.deaths = 0;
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
        used_ = old_events.size();
        active().used = static_cast<std::uint32_t>(used_);
        active().waiting_from = old->slots[sequence() % 2].waiting_from.load();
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
