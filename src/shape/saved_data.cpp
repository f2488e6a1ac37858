#include "shape/saved_data.h"

#include <fmt/format.h>

#include "base/running_code.h"
#include "shape/value.h"

namespace ringside::shape {
namespace {

/// The first word of saved data. In format 1 that word is the lobby's version, and only the bytes follow.
constexpr std::uint32_t described_mark = 0xFFFF'FFFF;

// New fields may grow converted data past the limit for what a hook writes.
constexpr std::size_t max_converted_bytes = 2 * max_saved_bytes;

}  // namespace

Buffer encode_saved(const SavedData& data) {
    Buffer stored;
    append_bytes(std::tie(described_mark, data), stored);
    return stored;
}

SavedData decode_saved(Bytes stored) try {
    if (stored.empty()) return {};
    const auto head =
        detail::decode<std::uint32_t>(stored.first(std::min(stored.size(), sizeof described_mark)));
    const Bytes rest = stored.subspan(sizeof head);
    if (head == described_mark) return detail::decode<SavedData>(rest);
    return {.version = head, .bytes = {rest.begin(), rest.end()}};
} catch (const std::runtime_error&) {
    throw Unreadable{"the stored bytes are damaged"};
}

const Shape* shape_of(ShapeCache& shapes, const Lobby& lobby) {
    return lobby.describe() != nullptr ? &shapes.own(lobby.describe()) : nullptr;
}

SavedData bring_up_to_date(ShapeCache& shapes, Lobby& lobby, SavedData data) {
    const Shape* own = shape_of(shapes, lobby);
    SavedData current{.version = lobby.version(), .shape = own != nullptr ? own->hash() : Hash::none};
    if (data.version == 0) return current;
    if (data.version > current.version) {
        throw Unreadable{fmt::format("it has version {}, and this server knows only up to {}", data.version,
                                     current.version)};
    }
    if (data.version < current.version) {
        const ReadByName by_name{shapes, data.shape != Hash::none ? &shapes.at(data.shape) : nullptr,
                                 data.bytes, data.aside};
        const RunningCode running{CodeOwner::game};
        current.bytes = lobby.upgrade(data.version, data.bytes);
    } else if (own == nullptr || data.shape == Hash::none ||
               (data.shape == own->hash() && data.aside.empty())) {
        if (own != nullptr && !fits(own->root(), data.bytes))
            throw Unreadable{"the stored bytes do not fit its type"};
        current.bytes = std::move(data.bytes);
    } else {
        Reading reading = shapes.read(data.shape, data.bytes, data.aside, *own);
        current.bytes = std::move(reading.bytes);
        current.aside = std::move(reading.aside);
    }
    if (current.bytes.size() > max_converted_bytes) throw Unreadable{"it would take over 128 KiB"};
    return current;
}

}  // namespace ringside::shape
