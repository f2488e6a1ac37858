#include "support/raw_client.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace ringside::test {

RawClient::RawClient(const TestHost& host, int receive_buffer_bytes)
    : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const timeval timeout{.tv_sec = patience / 1s};
    const int on = 1;
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    ::setsockopt(socket_.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (receive_buffer_bytes != 0) {
        ::setsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof(int));
    }
    const sockaddr_in server{
        .sin_family = AF_INET, .sin_port = htons(host.port()), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&server), sizeof server) != 0) {
        fail_with_errno("connect");
    }
}

bool RawClient::write(Bytes bytes) {
    return ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

bool RawClient::read_exactly(std::size_t size) {
    read_.resize(size);
    const ssize_t count = ::recv(socket_.get(), read_.data(), size, MSG_WAITALL);
    closed_ = count == 0 || (count < 0 && errno != EAGAIN) || (count > 0 && count < std::ssize(read_));
    return count == std::ssize(read_);
}

bool RawClient::read_frame() {
    if (!read_exactly(frame_prefix_bytes) || !read_exactly(declared_frame_bytes(read_))) return false;
    FrameVerifier verifier;
    const auto* frame = verifier.verify<wire::ServerFrame>(read_);
    if (frame == nullptr) throw Failure{"the server sent a malformed frame"};
    last_.message.Reset();
    frame->UnPackTo(&last_);
    return true;
}

const wire::ServerFrameT& RawClient::await(wire::ServerMessage type) {
    std::string heard;
    while (read_frame()) {
        if (last_.message.type == type) return last_;
        if (const auto* error = last_.message.AsError()) heard += ", but " + error->message;
    }
    throw Failure{std::string{"no "} + wire::EnumNameServerMessage(type) + " came" + heard};
}

bool RawClient::is_closed() {
    while (read_frame()) {
    }
    return closed_;
}

wire::LoggedInT RawClient::log_in(const std::string& name) {
    greet();
    send(wire::LoginT{.device = "the test device of " + name}, 1);
    return expect<wire::LoggedInT>();
}

wire::EnteredT RawClient::play(const std::string& mode) {
    send(wire::QueueT{.mode = mode}, 2);
    const auto matched = expect<wire::MatchedT>();
    send(wire::EnterT{.room = matched.room, .server = matched.server, .token = matched.token}, 3);
    return expect<wire::EnteredT>();
}

}  // namespace ringside::test
