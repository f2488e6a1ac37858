#include <limits>

#include "client/c/handle.h"

namespace ringside::c {
namespace {

using FractionalMillis = std::chrono::duration<double, std::milli>;

struct Driven final : ringside_client {
    explicit Driven(const ClientSettings& settings) : driven(settings) {}

    [[nodiscard]] ClientSession& session() const override { return driven; }
    [[nodiscard]] ClientSession::Time now() const override { return time; }

    mutable ClientSession driven;
    ClientSession::Time time;
};

}  // namespace
}  // namespace ringside::c

using ringside::ClientSession;

ringside_client* ringside_driven_new(uint32_t flags, const char* game_version) {
    return new ringside::c::Driven{ringside::c::settings(flags, nullptr, game_version)};
}

void ringside_driven_set_time(ringside_client* client, double now) {
    static_cast<ringside::c::Driven*>(client)->time = ClientSession::Time{
        std::chrono::round<ClientSession::Time::duration>(ringside::c::FractionalMillis{now})};
}

double ringside_driven_advance(ringside_client* client) {
    client->session().advance(client->now());
    const ClientSession::Time deadline = client->session().deadline();
    if (deadline == ClientSession::Time::max()) return std::numeric_limits<double>::infinity();
    return ringside::c::FractionalMillis{deadline.time_since_epoch()}.count();
}

uint32_t ringside_driven_wanted_connection(const ringside_client* client) {
    return client->session().wanted_connection();
}

const char* ringside_driven_wanted_server(const ringside_client* client, uint32_t over_websocket) {
    return client->session().wanted_server(over_websocket != 0).c_str();
}

const uint8_t* ringside_driven_output(const ringside_client* client, uint32_t* size) {
    const ringside::Bytes output = client->session().output();
    *size = static_cast<uint32_t>(output.size());
    return output.data();
}

void ringside_driven_written(ringside_client* client, uint32_t size) { client->session().written(size); }

void ringside_driven_receive(ringside_client* client, const uint8_t* data, uint32_t size) {
    client->session().receive({data, size}, client->now());
}

void ringside_driven_closed(ringside_client* client, const char* reason) {
    client->session().closed(ringside::c::text(reason), client->now());
}
