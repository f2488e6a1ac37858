// Replay files. After an even first byte comes a file. After an odd one come the events of a match, which
// get a valid checkpoint, digest and hashes.

#include "base/error.h"
#include "fuzz/choices.h"
#include "fuzz/room_scene.h"
#include "fuzz/target.h"
#include "room/live/live_room.h"
#include "room/live/room_event.h"
#include "room/replay/replay.h"
#include "room/replay/replay_file.h"
#include "room/replay/still_runtime.h"

namespace ringside::fuzz {
namespace {

/// Plays each event while writing it, since the next event's hash depends on the result.
class Recording {
public:
    Recording() {
        start_chunk();
        for (const SeatStep step : {SeatStep::reserve, SeatStep::request, SeatStep::enter})
            add(EventKind::control, seat_message(step, 1));
    }

    void add_any(Choices& choose) {
        switch (choose.below(9)) {
            case 0: return start_chunk();
            case 1:
                for (int ticks = choose.below(12); ticks > 0; --ticks) add(EventKind::tick, {});
                return;
            case 2: {
                const SeatStep step{choose.below(seat_steps)};
                return add(EventKind::control, seat_message(step, 1 + choose.below(5)));
            }
            case 3: {
                const EventKind kind{choose.below(11)};
                return add(kind, choose.bytes());
            }
            case 4: {
                Buffer message = seat_message(SeatStep{choose.below(seat_steps)}, 2);
                for (int changes = choose.below(5); changes > 0; --changes)
                    message.at(choose.below(message.size())) = choose.any<std::uint8_t>();
                return add(EventKind::control, message);
            }
            case 5:
                return add_input(choose, raw(wire::EngineInput::move),
                                 Buffer{choose.below(26), 0, choose.below(22), 0});
            case 6: return add_input(choose, raw(wire::EngineInput::want_map), {});
            case 7: {
                // A table with one number, as Hit and Stun are.
                const Buffer strike{12, 0, 0, 0, 0, 0, 6, 0, 8, 0, 6, 0, 6, 0, 0, 0, 0, 0, choose.below(5),
                                    0};
                return add_input(choose, choose.below(4), strike);
            }
            default: {
                const Buffer payload = choose.bytes();
                return add_input(choose, choose.below(12), payload);
            }
        }
    }

    Buffer finish() {
        end_chunk();
        return file_;
    }
    [[nodiscard]] bool is_damaged() const { return is_damaged_; }

private:
    static RoomState opening_state(const RoomScene& scene) {
        return {.key = scene.key,
                .mode = scene.config.modes.at("free"),
                .game_version = scene.catalog.games.at("big_challenge").version,
                .map = scene.maps.of_mode("free"),
                .enter_timeout = scene.config.timeouts.enter,
                .reconnect_timeout = scene.config.timeouts.reconnect};
    }

    void add_input(Choices& choose, std::uint16_t type, Bytes payload) {
        const Seat seat = choose.below(4);
        if (!room_.state().connected.contains(seat)) return;
        Buffer input = copy_of(object_bytes(InputStub{++inputs_, seat, type}));
        append(input, payload);
        add(EventKind::input, input);
    }

    void add(EventKind kind, Bytes bytes) {
        write(kind, bytes);
        is_damaged_ = is_damaged_ || !play_event(room_, {kind, 0, bytes});
        room_.output().flush();
    }

    void write(EventKind kind, Bytes bytes) {
        append(chunk_, object_bytes(EventHeader::of(kind, bytes.size(), room_.state().output_hash)));
        append(chunk_, bytes);
        chunk_.resize(round_up_to_8(chunk_.size()));
    }

    void start_chunk() {
        end_chunk();
        Buffer saved;
        room_.save(saved);
        write(EventKind::checkpoint, saved);
    }

    void end_chunk() { append_chunk(file_, {sequence_++, std::exchange(chunk_, {})}); }

    const RoomScene& scene_ = RoomScene::get();
    StillRuntime runtime_;
    RoomContext context_{runtime_, scene_.maps};
    LiveRoom room_{context_, 0, opening_state(scene_), scene_.catalog.games.at("big_challenge")};
    Buffer file_;
    Buffer chunk_ = copy_of(scene_.maps.find(room_.state().map)->packed());
    std::uint32_t sequence_ = 0;
    std::uint32_t inputs_ = 0;
    bool is_damaged_ = false;
};

/// Empty if the file is refused.
std::optional<ReplayReport> replayed(const Buffer& file, ReplayDepth depth) try {
    return run_replay(file, RoomScene::get().catalog, depth);
} catch (const Failure&) {
    return std::nullopt;
}

void run_replays(Bytes input) {
    Choices choose{input};
    const std::uint8_t kind = choose.below(8);
    const ReplayDepth depth = kind >= 6 ? ReplayDepth::check : ReplayDepth::compare;
    if (kind % 2 == 0) {
        replayed(copy_of(choose.rest()), depth);
        return;
    }
    Recording recording;
    // Longer matches would only slow the search.
    for (int step = 0; step < 64 && !choose.empty() && !recording.is_damaged(); ++step)
        recording.add_any(choose);
    const std::optional<ReplayReport> report = replayed(recording.finish(), depth);
    expect(report.has_value() != recording.is_damaged(), "a file is refused if, and only if, it is damaged");
    if (report) expect(report->fault.empty(), report->fault.c_str());
}

std::vector<Buffer> replay_seeds() {
    std::vector<Buffer> seeds = random_steps();
    append(seeds.emplace_back(Buffer{0}), Recording{}.finish());
    return seeds;
}

}  // namespace

const Target replays{run_replays, replay_seeds};

}  // namespace ringside::fuzz
