#include "client/session_state.h"
#include "world/walk.h"

namespace ringside {
namespace {

/// How much slower than the client's the server's clock may run: one part in this many.
constexpr int clock_tolerance = 1000;
/// A message that seems later than this may mean that the room's clock was stopped.
constexpr Duration longest_delay = 3s;

}  // namespace

bool ClientSession::move(Cell target, Time now) {
    return send(raw(wire::EngineInput::move), object_bytes(pack(target)), now);
}

void ClientSession::add_map(std::shared_ptr<const ClientMap> map) {
    state_->settings_.maps.push_back(std::move(map));
}

const WorldView* ClientSession::world() const { return state_->world_.get(); }

Millis ClientSession::room_time(Time now) const {
    return std::chrono::floor<Millis>(now - state_->room_opened_at_);
}

void ClientSession::State::join_cluster(const wire::Entered& entered, bool again) {
    const Millis time{entered.time_ms()};
    room_opened_at_ = now_ - time;
    clock_heard_at_ = now_;
    if (entered.map_width() == 0) return world_.reset();
    if (!again || !world_) {
        world_ = std::make_unique<WorldView>(account_.player, entered.map_width(), entered.map_height(),
                                             entered.map_hash(), time);
    }
    const auto fits = [&](const std::shared_ptr<const ClientMap>& map) { return world_->use_map(map); };
    if (fits(fetched_map_) || std::ranges::any_of(settings_.maps, fits)) return;
    if (settings_.fetch_map) return write_input({.type = raw(wire::EngineInput::want_map)});
    if (!settings_.maps.empty()) report("wrong_map", "the room's map is none of those that the client has");
}

void ClientSession::State::on_map(const wire::PackedMap& packed) {
    const Bytes bytes = bytes_of(packed.bytes());
    if (!world_) return;
    if (bytes.empty()) {
        if (!settings_.maps.empty())
            report("wrong_map", "the room's map is too large to send, and the client has another");
        return;
    }
    fetched_map_ = ClientMap::unpack(bytes);
    if (!world_->use_map(fetched_map_))
        report("wrong_map", "the server finds routes in another way; update the client");
}

void ClientSession::State::on_engine_message(Message message) {
    if (!world_) return;
    world_->apply(message, [this](const WorldView::Change& change) {
        std::visit([this](const auto& event) { events_.emplace_back(event); }, change);
    });
    hear_clock(world_->heard_time());
}

/// A message can only be late, so the earliest start that any of them implies is the best.
void ClientSession::State::hear_clock(Millis room_time) {
    const Duration drift = (now_ - std::exchange(clock_heard_at_, now_)) / clock_tolerance;
    const TimePoint implied = now_ - room_time;
    room_opened_at_ =
        implied > room_opened_at_ + longest_delay ? implied : std::min(room_opened_at_ + drift, implied);
}

}  // namespace ringside
