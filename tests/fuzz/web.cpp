// Any bytes on the WebSocket port, and ahead of a proxied connection. An input is whether the connection has
// upgraded, a seed for the cuts, and the stream.

#include <functional>

#include "fuzz/choices.h"
#include "fuzz/target.h"
#include "net/proxy/proxy_header.h"
#include "net/websocket/web_stream.h"

namespace ringside::fuzz {
namespace {

constexpr std::string_view upgrade_request =
    "GET / HTTP/1.1\r\nHost: h\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n";

/// What reaches the gate, and what goes back to the client.
std::pair<Buffer, Buffer> web_outcome(bool is_upgraded, Bytes stream,
                                      const std::function<std::size_t()>& next_piece) {
    const WebFiles no_files;
    WebStream web{no_files};
    std::pair<Buffer, Buffer> outcome;
    const auto receive = [&](Bytes piece) {
        Buffer space(piece.size());
        append(outcome.first, web.receive(copy_of(piece), space, TimePoint{1h}));
    };
    if (is_upgraded) receive(bytes_of(upgrade_request));
    for (Choices pieces{stream}; !pieces.empty() && !web.is_closed();) receive(pieces.take(next_piece()));
    const std::size_t start = web.seal(outcome.second);
    outcome.second = copy_of(Bytes{outcome.second}.subspan(start));
    return outcome;
}

void run_web(Bytes input) {
    Choices choose{input};
    const bool is_upgraded = choose.flag();
    std::minstd_rand cuts{choose.any<std::uint16_t>()};
    const Bytes stream = choose.rest();
    expect(web_outcome(is_upgraded, stream, [&] { return stream.size(); }) ==
               web_outcome(is_upgraded, stream, [&] { return 1 + cuts() % (2 + stream.size() / 2); }),
           "where a stream is cut changes nothing");

    const ProxyHeader header = ProxyHeader::parse(stream);
    expect(header.status != ProxyHeader::Status::whole || header.size <= stream.size(),
           "a header ends within its stream");
    expect(header.status != ProxyHeader::Status::partial || stream.size() < ProxyHeader::max_bytes,
           "a header has a limit");
}

std::vector<Buffer> web_seeds() {
    using namespace std::string_view_literals;
    std::vector<Buffer> seeds;
    for (const std::string_view text :
         {upgrade_request, "GET /a%20b.js?v=2 HTTP/1.1\r\nHost: h\r\n\r\n"sv,
          "PROXY TCP4 192.0.2.1 192.0.2.2 1 2\r\n"sv, "\r\n\r\n\0\r\nQUIT\n\x21\x11\0\x0cssssddddpqrs"sv})
        append(seeds.emplace_back(Buffer{0, 1, 0}), bytes_of(text));
    for (const std::uint8_t first : Buffer{0x82, 0x02, 0x89, 0x88})
        seeds.push_back({1, 1, 0, first, 0x82, 1, 2, 3, 4, 5, 6});
    return seeds;
}

}  // namespace

const Target web{run_web, web_seeds};

}  // namespace ringside::fuzz
