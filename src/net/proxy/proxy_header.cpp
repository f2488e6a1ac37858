#include "net/proxy/proxy_header.h"

#include <arpa/inet.h>

#include <sstream>

namespace ringside {
namespace {

constexpr std::string_view text_signature = "PROXY ";
constexpr std::string_view binary_signature{"\r\n\r\n\0\r\nQUIT\n", 12};
constexpr std::size_t max_text_header_bytes = 107;
constexpr ProxyHeader malformed_header{.status = ProxyHeader::Status::malformed};

Origin origin_at(int family, Bytes address) {
    return family == AF_INET ? origin_of(read_object<in_addr>(address))
                             : origin_of(read_object<in6_addr>(address));
}

ProxyHeader parse_text_header(std::string_view stream) {
    const std::size_t end = stream.substr(0, max_text_header_bytes).find("\r\n");
    if (end == std::string_view::npos)
        return stream.size() < max_text_header_bytes ? ProxyHeader{} : malformed_header;
    ProxyHeader header{.status = ProxyHeader::Status::whole, .size = end + 2};

    std::istringstream words{std::string{stream.substr(0, end).substr(text_signature.size())}};
    std::string protocol;
    std::string source;
    std::string destination;
    std::uint16_t port = 0;
    words >> protocol >> source >> destination >> port >> port;
    if (protocol == "UNKNOWN") return header;
    if (!words || !words.eof() || (protocol != "TCP4" && protocol != "TCP6")) return malformed_header;
    const int family = protocol == "TCP4" ? AF_INET : AF_INET6;
    in6_addr address{};
    if (::inet_pton(family, source.c_str(), &address) != 1) return malformed_header;
    header.source = origin_at(family, object_bytes(address));
    return header;
}

ProxyHeader parse_binary_header(Bytes stream) {
    constexpr std::size_t fixed_bytes = 16;
    constexpr std::uint8_t local_command = 0x20;
    constexpr std::uint8_t proxy_command = 0x21;
    constexpr std::uint8_t tcp_over_ipv4 = 0x11;
    constexpr std::uint8_t tcp_over_ipv6 = 0x21;
    if (stream.size() < fixed_bytes) return {};
    const std::uint8_t command = stream[12];
    const std::uint8_t protocol = stream[13];
    const std::size_t size = fixed_bytes + ntohs(read_object<std::uint16_t>(stream.subspan(14)));
    if (size > ProxyHeader::max_bytes || (command != local_command && command != proxy_command))
        return malformed_header;
    if (stream.size() < size) return {};

    ProxyHeader header{.status = ProxyHeader::Status::whole, .size = size};
    if (command == local_command || (protocol != tcp_over_ipv4 && protocol != tcp_over_ipv6)) return header;
    const bool is_ipv4 = protocol == tcp_over_ipv4;
    // Two addresses and two ports.
    if (size < fixed_bytes + (is_ipv4 ? 12 : 36)) return malformed_header;
    header.source = origin_at(is_ipv4 ? AF_INET : AF_INET6, stream.subspan(fixed_bytes));
    return header;
}

}  // namespace

ProxyHeader ProxyHeader::parse(Bytes stream) {
    const std::string_view text = text_of(stream);
    if (text.starts_with(text_signature)) return parse_text_header(text);
    if (text.starts_with(binary_signature)) return parse_binary_header(stream);
    return text_signature.starts_with(text) || binary_signature.starts_with(text) ? ProxyHeader{}
                                                                                  : malformed_header;
}

}  // namespace ringside
