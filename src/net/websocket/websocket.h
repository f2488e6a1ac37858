#pragma once

#include <array>

#include "base/bytes.h"
#include "base/rate_limit.h"

namespace ringside {

/// The values of a frame's first length field. The last two say that the real length follows.
inline constexpr std::uint8_t longest_short_length = 125;
inline constexpr std::uint8_t length_in_two_bytes = 126;
inline constexpr std::uint8_t length_in_eight_bytes = 127;

inline std::size_t extended_length_bytes(std::uint8_t length) {
    if (length == length_in_eight_bytes) return 8;
    return length == length_in_two_bytes ? 2 : 0;
}

/// A server's end of RFC 6455, after the upgrade. Binary messages are pieces of one byte stream, so their
/// bytes are passed on as they come and no message is ever gathered.
class WebSocket {
public:
    static constexpr std::size_t max_header_bytes = 10;
    static constexpr std::size_t max_frame_bytes = std::size_t{1} << 20;

    enum class CloseCode : std::uint16_t {
        normal = 1000,
        protocol_error = 1002,
        unsupported_data = 1003,
        policy_violation = 1008,
        too_big = 1009,
    };

    /// Unmasks the stream's bytes into `space`, which is no shorter than `input`, and returns them.
    Bytes receive(Bytes input, std::span<std::uint8_t> space, TimePoint now);

    /// Queues a Close frame, unless one was queued before, and reads no more.
    void close(CloseCode code, std::string_view reason = {});

    /// `output` is empty, or has `max_header_bytes` of free space and then a payload. Writes the header into
    /// that space, appends the queued control frames, and returns where the result starts.
    std::size_t seal(Buffer& output);

    [[nodiscard]] bool is_closed() const { return stage_ == Stage::closed; }
    [[nodiscard]] bool has_output() const { return !control_output_.empty(); }

private:
    enum class Stage : std::uint8_t { header, payload, closed };
    enum class Opcode : std::uint8_t {
        continuation = 0,
        text = 1,
        binary = 2,
        close = 8,
        ping = 9,
        pong = 10
    };

    [[nodiscard]] Opcode opcode() const { return static_cast<Opcode>(header_[0] & 0x0FU); }
    [[nodiscard]] bool is_control() const { return opcode() >= Opcode::close; }
    [[nodiscard]] std::size_t whole_header_size() const;
    void check_start();
    void begin_payload(TimePoint now);
    void unmask(Bytes masked, std::uint8_t* target);
    void end_frame();
    void queue_control(Opcode opcode, Bytes payload);

    std::array<std::uint8_t, 14> header_{};
    std::uint8_t header_size_ = 0;
    Stage stage_ = Stage::header;
    bool is_in_message_ = false;
    /// Rotated so that its lowest byte unmasks the next byte of the payload.
    std::uint32_t mask_ = 0;
    std::uint32_t payload_left_ = 0;
    Allowance idle_frames_;
    Buffer control_output_;
    Buffer control_payload_;
};

}  // namespace ringside
