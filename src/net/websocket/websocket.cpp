#include "net/websocket/websocket.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace ringside {
namespace {

constexpr std::uint8_t final_bit = 0x80;
constexpr std::uint8_t reserved_bits = 0x70;
constexpr std::uint8_t masked_bit = 0x80;
constexpr std::uint8_t length_bits = 0x7F;
constexpr std::size_t mask_bytes = 4;
constexpr std::size_t max_control_output_bytes = 4096;
/// Control frames and empty frames need this limit, since they never reach the gate's own limits.
constexpr Rate idle_frame_rate{100, 10s};

}  // namespace

Bytes WebSocket::receive(Bytes input, std::span<std::uint8_t> space, TimePoint now) {
    std::size_t size = 0;
    while (!input.empty() && !is_closed()) {
        if (stage_ == Stage::payload) {
            const Bytes part = input.first(std::min<std::size_t>(input.size(), payload_left_));
            input = input.subspan(part.size());
            if (is_control()) {
                unmask(part, &control_payload_[control_payload_.size() - payload_left_]);
            } else {
                unmask(part, &space[size]);
                size += part.size();
            }
        } else {
            header_[header_size_++] = input.front();
            input = input.subspan(1);
            if (header_size_ == 2) check_start();
            if (header_size_ > 2 && header_size_ == whole_header_size()) begin_payload(now);
        }
        if (stage_ == Stage::payload && payload_left_ == 0) end_frame();
    }
    return space.first(size);
}

std::size_t WebSocket::whole_header_size() const {
    return 2 + extended_length_bytes(header_[1] & length_bits) + mask_bytes;
}

void WebSocket::check_start() {
    using enum CloseCode;
    const bool is_final = (header_[0] & final_bit) != 0;
    if ((header_[0] & reserved_bits) != 0) return close(protocol_error, "no extension was agreed");
    if ((header_[1] & masked_bit) == 0) return close(protocol_error, "a client must mask its frames");
    switch (opcode()) {
        case Opcode::text: return close(unsupported_data, "send binary messages, not text");
        case Opcode::binary:
        case Opcode::continuation:
            if (is_in_message_ != (opcode() == Opcode::continuation))
                close(protocol_error, "fragments are out of order");
            is_in_message_ = !is_final;
            return;
        case Opcode::close:
        case Opcode::ping:
        case Opcode::pong:
            if (!is_final || (header_[1] & length_bits) > longest_short_length)
                close(protocol_error, "a control frame is whole and has 125 bytes at most");
            return;
    }
    close(protocol_error, "unknown opcode");
}

void WebSocket::begin_payload(TimePoint now) {
    const Bytes header = Bytes{header_}.first(header_size_);
    const Bytes extended = header.subspan(2, header.size() - 2 - mask_bytes);
    std::uint64_t length = extended.empty() ? header[1] & length_bits : 0;
    for (const std::uint8_t byte : extended) length = length << 8U | byte;

    if (length > max_frame_bytes) return close(CloseCode::too_big, "a frame may have 1 MiB at most");
    if ((is_control() || length == 0) && !idle_frames_.take(idle_frame_rate, now))
        return close(CloseCode::policy_violation, "too many control frames or empty ones");
    if (is_control()) control_payload_.resize(length);
    mask_ = read_object<std::uint32_t>(header.last(mask_bytes));
    payload_left_ = static_cast<std::uint32_t>(length);
    stage_ = Stage::payload;
}

void WebSocket::unmask(Bytes masked, std::uint8_t* target) {
    static_assert(std::endian::native == std::endian::little);
    payload_left_ -= static_cast<std::uint32_t>(masked.size());
    const std::uint64_t wide_mask = std::uint64_t{mask_} << 32U | mask_;
    for (; masked.size() >= sizeof wide_mask; masked = masked.subspan(sizeof wide_mask)) {
        const std::uint64_t word = read_object<std::uint64_t>(masked) ^ wide_mask;
        target = std::ranges::copy(object_bytes(word), target).out;
    }
    for (const std::uint8_t byte : masked) {
        *target++ = static_cast<std::uint8_t>(byte ^ mask_);
        mask_ = std::rotr(mask_, 8);
    }
}

void WebSocket::end_frame() {
    stage_ = Stage::header;
    header_size_ = 0;
    if (opcode() == Opcode::ping) {
        // A client that does not read gets only the latest pongs.
        if (control_output_.size() > max_control_output_bytes) control_output_.clear();
        queue_control(Opcode::pong, control_payload_);
    } else if (opcode() == Opcode::close) {
        close(control_payload_.size() == 1 ? CloseCode::protocol_error : CloseCode::normal);
    }
}

void WebSocket::close(CloseCode code, std::string_view reason) {
    if (is_closed()) return;
    stage_ = Stage::closed;
    const auto number = static_cast<std::uint16_t>(code);
    Buffer payload(2 + reason.size());
    payload[0] = static_cast<std::uint8_t>(number >> 8U);
    payload[1] = static_cast<std::uint8_t>(number);
    std::ranges::copy(reason, payload.begin() + 2);
    queue_control(Opcode::close, payload);
}

void WebSocket::queue_control(Opcode opcode, Bytes payload) {
    control_output_.push_back(final_bit | static_cast<std::uint8_t>(opcode));
    control_output_.push_back(static_cast<std::uint8_t>(payload.size()));
    append(control_output_, payload);
}

std::size_t WebSocket::seal(Buffer& output) {
    std::size_t start = 0;
    if (!output.empty()) {
        const std::size_t size = output.size() - max_header_bytes;
        std::uint8_t length = size > UINT16_MAX ? length_in_eight_bytes : length_in_two_bytes;
        if (size <= longest_short_length) length = static_cast<std::uint8_t>(size);
        start = max_header_bytes;
        for (std::size_t byte = 0; byte < extended_length_bytes(length); ++byte)
            output[--start] = static_cast<std::uint8_t>(size >> (8 * byte));
        output[--start] = length;
        output[--start] = final_bit | static_cast<std::uint8_t>(Opcode::binary);
    }
    if (has_output()) append(output, std::exchange(control_output_, {}));
    return start;
}

}  // namespace ringside
