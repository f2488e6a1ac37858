#pragma once

#include <atomic>
#include <bit>
#include <optional>

#include "base/error.h"
#include "wire/record.h"

/// A ring of variable-length records, for one producer and one consumer.
///
/// Each side stores only its own position, and only for whole records, so either may be killed at any
/// instruction and its successor goes on from there. Zeroed memory is an empty ring.
namespace ringside {

/// The positions count bytes and never wrap. They are two cache lines apart, since lines are fetched in
/// pairs.
struct RingPositions {
    alignas(128) std::atomic<std::uint64_t> published;
    alignas(128) std::atomic<std::uint64_t> released;
};

struct RecordHeader {
    std::uint32_t size;
    RecordKind kind;
};

/// The memory that a ring of `capacity` bytes takes. `capacity` is a power of two.
constexpr std::size_t ring_bytes(std::size_t capacity) { return sizeof(RingPositions) + capacity; }

constexpr std::size_t record_footprint(std::size_t size) {
    return sizeof(RecordHeader) + round_up_to_8(size);
}

/// What both sides know of a ring's memory.
class RingSide {
public:
    [[nodiscard]] std::size_t capacity() const { return mask_ + 1; }
    /// A record this large fits an empty ring wherever the wrap falls.
    [[nodiscard]] std::size_t max_record_bytes() const { return capacity() / 2 - sizeof(RecordHeader); }

protected:
    explicit RingSide(std::span<std::uint8_t> memory)
        : positions_(reinterpret_cast<RingPositions*>(memory.data())),
          data_(memory.data() + sizeof(RingPositions)),
          mask_(memory.size() - sizeof(RingPositions) - 1) {
        ensure(std::has_single_bit(capacity()));
    }

    [[nodiscard]] std::uint8_t* at(std::uint64_t position) const { return data_ + (position & mask_); }
    [[nodiscard]] std::size_t until_wrap(std::uint64_t position) const {
        return capacity() - (position & mask_);
    }

    RingPositions* positions_;

private:
    std::uint8_t* data_;
    std::size_t mask_;
};

class RingWriter : public RingSide {
public:
    explicit RingWriter(std::span<std::uint8_t> memory)
        : RingSide(memory), committed_(positions_->published.load()), published_(committed_) {}

    /// Where to write a record of up to `size` bytes, or null when the ring is full.
    std::uint8_t* claim(std::size_t size) {
        if (committed_ + record_footprint(size) > clear_until_ && !make_space(size)) [[unlikely]] {
            return nullptr;
        }
        return at(committed_) + sizeof(RecordHeader);
    }

    /// Ends the claimed record. The reader sees it after `publish`.
    void commit(RecordKind kind, std::size_t size) {
        const RecordHeader header{static_cast<std::uint32_t>(size), kind};
        const std::uint64_t position = committed_;
        committed_ = position + record_footprint(size);
        std::memcpy(at(position), &header, sizeof header);
    }

    /// False when there was nothing new.
    bool publish() {
        if (committed_ == published_) return false;
        published_ = committed_;
        positions_->published.store(published_, std::memory_order_release);
        return true;
    }

    [[nodiscard]] bool is_half_full() {
        if (committed_ - released_ < capacity() / 2) return false;
        released_ = positions_->released.load(std::memory_order_acquire);
        return committed_ - released_ >= capacity() / 2;
    }

private:
    bool make_space(std::size_t size) {
        ensure(size <= max_record_bytes());
        const std::size_t tail = until_wrap(committed_);
        const std::size_t padding = record_footprint(size) > tail ? tail : 0;
        const std::uint64_t end = committed_ + padding + record_footprint(size);
        if (end > released_ + capacity()) released_ = positions_->released.load(std::memory_order_acquire);
        if (end > released_ + capacity()) return false;
        if (padding != 0) commit(RecordKind::padding, padding - sizeof(RecordHeader));
        // Never more than half the ring ahead, so an oversized record always meets the check above.
        clear_until_ =
            std::min(released_ + capacity(), committed_ + std::min(until_wrap(committed_), capacity() / 2));
        return true;
    }

    std::uint64_t committed_;
    std::uint64_t published_;
    /// The reader's position, as last seen.
    std::uint64_t released_ = 0;
    /// Up to here the ring is free and does not wrap, so most claims are one comparison.
    std::uint64_t clear_until_ = 0;
};

class RingReader : public RingSide {
public:
    explicit RingReader(std::span<std::uint8_t> memory)
        : RingSide(memory), read_(positions_->released.load()), published_(read_) {}

    /// Looks at the writer's position. True when there is something to read.
    bool refresh() {
        published_ = positions_->published.load(std::memory_order_acquire);
        return published_ != read_;
    }

    /// The next of the records seen by `refresh`. Its bytes stay valid until `release`.
    std::optional<Record> next() {
        while (read_ != published_) {
            const std::size_t readable = std::min<std::uint64_t>(published_ - read_, until_wrap(read_));
            if (readable < sizeof(RecordHeader) || published_ - read_ > capacity() || read_ % 8 != 0)
                [[unlikely]] {
                return skip_corruption();
            }
            const std::uint8_t* start = at(read_);
            const auto header = read_object<RecordHeader>({start, sizeof(RecordHeader)});
            if (record_footprint(header.size) > readable) [[unlikely]] {
                return skip_corruption();
            }
            read_ += record_footprint(header.size);
            if (header.kind != RecordKind::padding) {
                return Record{header.kind, {start + sizeof(RecordHeader), header.size}};
            }
        }
        return std::nullopt;
    }

    /// Gives the writer the space of all that `next` has returned.
    void release() { positions_->released.store(read_, std::memory_order_release); }

    /// How often a length or a position made no sense. All that was published then was skipped.
    [[nodiscard]] std::uint64_t corruptions() const { return corruptions_; }

private:
    std::nullopt_t skip_corruption() {
        ++corruptions_;
        read_ = published_;
        return std::nullopt;
    }

    std::uint64_t read_;
    std::uint64_t published_;
    std::uint64_t corruptions_ = 0;
};

}  // namespace ringside
