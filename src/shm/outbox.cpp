#include "shm/outbox.h"

#include <utility>

#include "base/log.h"

namespace ringside {
namespace {

constexpr TimePoint at_once{};

}  // namespace

Outbox::Outbox(std::span<std::uint8_t> ring) : ring_(ring) { send(RecordKind::started, {}, at_once); }

void Outbox::send(RecordKind kind, RecordParts parts, TimePoint needed_by) {
    if (try_send(kind, parts, needed_by)) return;
    if (backlog_bytes_ > max_backlog_bytes) {
        log::error("dropped a record: {} bytes already wait for a stalled process", backlog_bytes_);
        return;
    }
    Waiting& waiting = backlog_.emplace_back(Waiting{kind, {}});
    for (const Bytes part : parts) append(waiting.bytes, part);
    backlog_bytes_ += record_footprint(waiting.bytes.size());
}

TimePoint Outbox::publish() {
    while (!backlog_.empty() && write(backlog_.front().kind, {backlog_.front().bytes})) {
        backlog_bytes_ -= record_footprint(backlog_.front().bytes.size());
        backlog_.pop_front();
        needed_by_ = at_once;
    }
    if (!ring_.publish()) return never;
    // Even a record that may be delayed must be read before the ring overflows.
    if (ring_.is_half_full()) needed_by_ = at_once;
    return std::exchange(needed_by_, never);
}

}  // namespace ringside
