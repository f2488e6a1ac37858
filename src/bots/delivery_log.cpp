#include "bots/delivery_log.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/error.h"

namespace ringside::play {
namespace {

using Log = DeliveryLog;

template <class T>
void save_all(Buffer& out, const std::vector<T>& records) {
    append(out, object_bytes(records.size()));
    for (const T& record : records) append(out, object_bytes(record));
}

template <class T>
T take(Bytes& saved) {
    ensure(saved.size() >= sizeof(T));
    const T object = read_object<T>(saved);
    saved = saved.subspan(sizeof(T));
    return object;
}

template <class T>
void load_all(Bytes& saved, std::vector<T>& records) {
    for (auto left = take<std::size_t>(saved); left > 0; --left) records.push_back(take<T>(saved));
}

/// A sender, and the latest of its inputs that any bot received.
struct Source {
    const Log::Sender* sender;
    std::uint32_t witnessed;
};

struct RoomHistory {
    std::vector<Source> sources;
    /// The room still ran at this time: it passed on an input that was due then.
    TimePoint running_at = TimePoint::min();
};

std::unordered_map<RoomId, RoomHistory> histories_of(const Log& log, Duration period) {
    std::unordered_map<std::uint32_t, std::uint32_t> witnessed;
    for (const Log::Heard& heard : log.heard)
        witnessed[heard.seat] = std::max(witnessed[heard.seat], heard.next);

    std::unordered_map<RoomId, RoomHistory> rooms;
    for (const Log::Sender& sender : log.senders) {
        RoomHistory& room = rooms[sender.room];
        const std::uint32_t seen = witnessed[sender.seat];
        if (!sender.refused) room.sources.push_back({&sender, seen});
        if (seen > 0) room.running_at = std::max(room.running_at, sender.first_due + (seen - 1) * period);
    }
    return rooms;
}

/// How many of a sender's inputs would be due before `time`, if it never stopped.
std::int64_t due_before(const Log::Sender& sender, TimePoint time, Duration period) {
    return time <= sender.first_due ? 0 : (time - sender.first_due + period - Duration{1}) / period;
}

/// The number after the last input that `stay` should have received, even if it received none.
std::int64_t owed_until(const Log::Stay& stay, const Source& source, const RoomHistory& room,
                        Duration period) {
    if (stay.end == Log::End::dropped) return 0;
    if (stay.end == Log::End::left) return source.sender->certain;
    if (room.running_at <= stay.until) return source.witnessed;
    return std::min<std::int64_t>(source.witnessed,
                                  due_before(*source.sender, stay.until - delivery_allowance, period));
}

}  // namespace

void DeliveryLog::save(Buffer& out) const {
    save_all(out, senders);
    save_all(out, stays);
    save_all(out, heard);
}

void DeliveryLog::merge(Bytes saved) {
    load_all(saved, senders);
    load_all(saved, stays);
    load_all(saved, heard);
}

std::uint64_t DeliveryLog::count_lost(Duration period) const {
    auto rooms = histories_of(*this, period);
    std::uint64_t lost = 0;
    std::span<const Heard> rest = heard;
    for (const Stay& stay : stays) {
        const auto own = rest.first(stay.senders);
        rest = rest.subspan(stay.senders);
        const RoomHistory& room = rooms[stay.room];
        for (const Source& source : room.sources) {
            std::int64_t from = due_before(*source.sender, stay.from, period);
            std::int64_t until = owed_until(stay, source, room, period);
            std::int64_t got = 0;
            const auto run = std::ranges::lower_bound(own, source.sender->seat, {}, &Heard::seat);
            if (run != own.end() && run->seat == source.sender->seat) {
                // All messages between two received messages should have arrived too.
                from = std::min<std::int64_t>(from, run->first);
                until = std::max<std::int64_t>(until, run->next);
                got = run->count;
            }
            lost += static_cast<std::uint64_t>(std::max<std::int64_t>(until - from - got, 0));
        }
    }
    return lost;
}

}  // namespace ringside::play
