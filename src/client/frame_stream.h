#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "wire/frame.h"

namespace ringside::client {

/// Cuts the server's byte stream into frame bodies. Only a frame that spans two chunks is copied.
class FrameStream {
public:
    /// `chunk` must stay valid until `next` returns nothing.
    void feed(Bytes chunk) { chunk_ = chunk; }

    /// Valid until the next call. A frame over the limit comes back empty, which no verifier accepts.
    std::optional<Bytes> next() {
        if (partial_returned_) partial_.clear();
        partial_returned_ = false;
        if (partial_.empty() && chunk_.size() >= wanted_bytes(chunk_)) {
            return take(wanted_bytes(chunk_)).subspan(frame_prefix_bytes);
        }
        while (partial_.size() < wanted_bytes(partial_)) {
            if (chunk_.empty()) return std::nullopt;
            append(partial_, take(std::min(chunk_.size(), wanted_bytes(partial_) - partial_.size())));
        }
        partial_returned_ = true;
        return Bytes{partial_}.subspan(frame_prefix_bytes);
    }

    void clear() {
        chunk_ = {};
        partial_.clear();
    }

private:
    /// The size of the frame at the front of `stream`, as far as it is known.
    static std::size_t wanted_bytes(Bytes stream) {
        if (stream.size() < frame_prefix_bytes) return frame_prefix_bytes;
        const std::size_t body = declared_frame_bytes(stream);
        return frame_prefix_bytes + (body <= max_server_frame_bytes ? body : 0);
    }

    Bytes take(std::size_t count) { return std::exchange(chunk_, chunk_.subspan(count)).first(count); }

    Bytes chunk_;
    Buffer partial_;
    bool partial_returned_ = false;
};

}  // namespace ringside::client
