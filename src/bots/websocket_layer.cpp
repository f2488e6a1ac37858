#include "bots/websocket_layer.h"

#include "net/websocket/websocket.h"

namespace ringside::play {
namespace {

constexpr std::size_t max_response_bytes = 4096;
constexpr std::uint8_t whole_binary_frame = 0x82;
constexpr std::uint8_t mask_flag = 0x80;
constexpr std::uint8_t control_flag = 0x08;

}  // namespace

WebSocketLayer::WebSocketLayer(const std::string& server)
    : request_("GET / HTTP/1.1\r\nHost: " + server +
               "\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
               "Sec-WebSocket-Key: cmluZ3NpZGUgYm90cyAgIA==\r\n\r\n") {}

void WebSocketLayer::send(Bytes plain, Buffer& output) {
    append(output, bytes_of(request_));
    request_ = std::string{};
    if (plain.empty()) return;
    std::uint8_t length = plain.size() > UINT16_MAX ? length_in_eight_bytes : length_in_two_bytes;
    if (plain.size() < length_in_two_bytes) length = static_cast<std::uint8_t>(plain.size());
    output.push_back(whole_binary_frame);
    output.push_back(mask_flag | length);
    for (std::size_t byte = extended_length_bytes(length); byte-- > 0;)
        output.push_back(static_cast<std::uint8_t>(plain.size() >> (8 * byte)));
    const auto random = static_cast<std::uint32_t>(masks_());
    const Bytes mask = object_bytes(random);
    append(output, mask);
    for (std::size_t at = 0; at < plain.size(); ++at) output.push_back(plain[at] ^ mask[at % mask.size()]);
}

std::optional<client::Layer::Fault> WebSocketLayer::receive(Bytes input, Buffer& plain) {
    constexpr std::string_view upgrade = "HTTP/1.1 101";
    for (; !is_upgraded_ && !input.empty(); input = input.subspan(1)) {
        header_ += static_cast<char>(input.front());
        if (!upgrade.starts_with(header_.substr(0, upgrade.size())) || header_.size() > max_response_bytes)
            return Fault{"the server refused the upgrade to WebSocket"};
        is_upgraded_ = header_.ends_with("\r\n\r\n");
        if (is_upgraded_) header_.clear();
    }
    read_frames(input, plain);
    return std::nullopt;
}

void WebSocketLayer::read_frames(Bytes input, Buffer& plain) {
    while (!input.empty()) {
        if (payload_left_ > 0) {
            const Bytes part = input.first(std::min<std::size_t>(input.size(), payload_left_));
            if (is_data_) append(plain, part);
            payload_left_ -= part.size();
            input = input.subspan(part.size());
            continue;
        }
        header_ += static_cast<char>(input.front());
        input = input.subspan(1);
        const Bytes header = bytes_of(header_);
        if (header.size() < 2 || header.size() < 2 + extended_length_bytes(header[1])) continue;
        // A gate sends no ping, and closes the socket after a Close frame.
        is_data_ = (header[0] & control_flag) == 0;
        payload_left_ = header.size() == 2 ? header[1] : 0;
        for (const std::uint8_t byte : header.subspan(2)) payload_left_ = payload_left_ << 8U | byte;
        header_.clear();
    }
}

}  // namespace ringside::play
