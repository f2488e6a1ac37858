#include "chaos/probes.h"

#include <algorithm>
#include <utility>

#include "base/bytes.h"

namespace ringside::test {
namespace {

// Enough that every gate and room process is likely to have one.
constexpr int match_probes = 12;
constexpr int lobby_probes = 2;
constexpr Duration input_period = 20ms;

struct Stamp {
    std::uint64_t number;
    TimePoint sent_at;
};

}  // namespace

Probes::Probes(const std::string& endpoint) {
    for (int index = 0; index < match_probes + lobby_probes; ++index) {
        Probe& probe = probes_.emplace_back(Probe{Client{endpoint}, index >= match_probes});
        probe.client.request(request::Login{"the device of probe " + std::to_string(index)});
        probe.client.request(request::Queue{"probe"});
    }
    thread_ = std::jthread{[this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(2ms)) {
            const std::scoped_lock lock{mutex_};
            for (Probe& probe : probes_) step(probe, Clock::now());
        }
    }};
}

void Probes::step(Probe& probe, TimePoint now) {
    while (const std::optional<Event> event = probe.client.poll()) {
        probe.is_in_lobby ? hear_in_lobby(probe, *event, now) : hear_in_match(probe, *event, now);
    }
    if (probe.is_in_lobby || !probe.is_inside || now - probe.asked_at < input_period) return;
    probe.client.send(0, object_bytes(Stamp{++probe.sent, probe.asked_at = now}));
    probe.waiting_since = std::min(probe.waiting_since, now);
}

void Probes::hear_in_match(Probe& probe, const Event& event, TimePoint now) {
    probe.is_inside = probe.is_inside || std::holds_alternative<event::Entered>(event);
    probe.may_skip = probe.may_skip || std::holds_alternative<event::Disconnected>(event);
    faults_ += std::holds_alternative<event::Refunded>(event) ? 1 : 0;
    const auto* echo = std::get_if<event::RoomMessage>(&event);
    if (echo == nullptr) return;

    const auto stamp = read_object<Stamp>(echo->payload.subspan(sizeof(PlayerId)));
    const bool may_skip = std::exchange(probe.may_skip, false);
    faults_ += stamp.number == probe.echoed + 1 || (may_skip && stamp.number > probe.echoed) ? 0 : 1;
    probe.echoed = static_cast<std::uint32_t>(stamp.number);
    pauses_.match =
        std::max(pauses_.match, now - std::min(stamp.sent_at, std::exchange(probe.waiting_since, never)));
    probe.answered_from = stamp.sent_at;
}

void Probes::hear_in_lobby(Probe& probe, const Event& event, TimePoint now) {
    const auto* error = std::get_if<event::Error>(&event);
    if (std::holds_alternative<event::Entered>(event) && !std::exchange(probe.is_inside, true)) {
        probe.client.request(request::Leave{});
    } else if (std::holds_alternative<event::Settled>(event) ||
               std::holds_alternative<event::Refunded>(event)) {
        pauses_.lobby = std::max(pauses_.lobby, now - probe.asked_at);
        probe.answered_from = std::exchange(probe.asked_at, now);
        probe.is_inside = false;
        probe.client.request(request::Queue{"probe"});
    } else if (error != nullptr && (error->code == "try_again" || error->code == "rate_limited")) {
        probe.is_inside ? probe.client.request(request::Leave{})
                        : probe.client.request(request::Queue{"probe"});
    }
}

bool Probes::have_answers(TimePoint since) const {
    const std::scoped_lock lock{mutex_};
    return std::ranges::all_of(probes_, [&](const Probe& probe) { return probe.answered_from > since; });
}

Probes::Pauses Probes::take_pauses() {
    const std::scoped_lock lock{mutex_};
    return std::exchange(pauses_, {});
}

unsigned Probes::faults() const {
    const std::scoped_lock lock{mutex_};
    return faults_;
}

}  // namespace ringside::test
