#include <ringside/client.h>

#include <utility>

#include "client/c/handle.h"

namespace ringside::c {
namespace {

class Connected final : public ringside_client {
public:
    Connected(std::string_view server, const ClientSettings& settings) : client_(server, settings) {}

    [[nodiscard]] ClientSession& session() const override { return client_.session(); }
    [[nodiscard]] ClientSession::Time now() const override { return std::chrono::steady_clock::now(); }
    RequestId request(const Request& request) override { return client_.request(request); }
    bool send(std::uint16_t type, Bytes payload) override { return client_.send(type, payload); }
    bool move(Cell target) override { return client_.move(target); }
    std::optional<Event> poll() override { return client_.poll(); }

private:
    mutable Client client_;
};

/// Says why it could not be made: at first, and again for each request.
class Stillborn final : public ringside_client {
public:
    explicit Stillborn(std::string reason) : reason_(std::move(reason)) {}

    [[nodiscard]] ClientSession& session() const override { return session_; }
    [[nodiscard]] ClientSession::Time now() const override { return {}; }
    RequestId request(const Request& /*request*/) override {
        owes_reason_ = true;
        return RequestId::none;
    }
    bool send(std::uint16_t /*type*/, Bytes /*payload*/) override { return false; }
    bool move(Cell /*target*/) override { return false; }
    std::optional<Event> poll() override {
        return std::exchange(owes_reason_, false)
                   ? std::optional<Event>{ringside::event::Unreachable{reason_}}
                   : std::nullopt;
    }

private:
    mutable ClientSession session_;
    std::string reason_;
    bool owes_reason_ = true;
};

}  // namespace
}  // namespace ringside::c

ringside_client* ringside_connect(const char* server, uint32_t flags, const char* ca_file,
                                  const char* game_version) try {
    return new ringside::c::Connected{ringside::c::text(server),
                                      ringside::c::settings(flags, ca_file, game_version)};
} catch (const std::exception& error) {
    return new ringside::c::Stillborn{error.what()};
}
