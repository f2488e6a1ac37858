#include <algorithm>

#include "bots/strategy.h"

namespace ringside::play {
namespace {

using End = DeliveryLog::End;

/// The 16 bytes of an input.
struct Probe {
    /// Identifies the run and the sender, to detect another program's input or a wrong player id.
    std::uint32_t seal;
    std::uint32_t seat;
    std::uint32_t number;
    std::uint32_t due_us;
};

class RelayStrategy final : public Strategy {
public:
    RelayStrategy(RoomId room, PlayerId player, Scoreboard& scoreboard)
        : scoreboard_(scoreboard), player_(player), sender_{.room = room, .seat = scoreboard.next_seat} {
        scoreboard.next_seat += scoreboard.seat_step;
    }

    ClientBot::Action next_input(TimePoint due) override {
        if (sent_ == 0) sender_.first_due = due;
        input_ = {seal_of(player_), sender_.seat, sent_++, short_micros(due)};
        return Message{.payload = object_bytes(input_)};
    }

    void on_message(Message message, TimePoint now) override {
        if (message.type != 0 || message.payload.size() != sizeof(PlayerId) + sizeof(Probe)) return;
        const auto probe = read_object<Probe>(message.payload.subspan(sizeof(PlayerId)));
        if (probe.seal != seal_of(read_object<PlayerId>(message.payload))) return;
        note(peer(probe.seat), probe.number);
        if (probe.seat == sender_.seat) {
            echoed_ = std::max(echoed_, probe.number + 1);
        } else {
            scoreboard_.tally.latency.record(short_micros(now) - probe.due_us);
        }
    }

    void on_enter(TimePoint now) override {
        log_stay();
        // The echoes of what the room applied meanwhile went to the lost connection.
        if (stay_) unechoed_ = sent_;
        stay_ = {.room = sender_.room, .from = now};
        present_ = true;
    }

    void on_exit(End end, TimePoint now) override {
        if (!stay_) return;
        if (present_) sender_.certain = end == End::left && !shut_out_ ? sent_ : echoed_;
        // Messages can still be lost with the connection after the bot has left.
        if (present_ || (end == End::dropped && stay_->end == End::left)) {
            stay_->end = end;
            stay_->until = now;
        }
        present_ = false;
    }

    void on_refused_input(std::string_view code) override {
        (code == "not_in_room" ? shut_out_ : sender_.refused) = true;
    }

    [[nodiscard]] bool awaits_effects() const override {
        return !sender_.refused && std::max(echoed_, unechoed_) < sent_;
    }

    void finish() override {
        log_stay();
        if (sent_ > 0) scoreboard_.deliveries.senders.push_back(sender_);
    }

private:
    struct Peer : DeliveryLog::Heard {
        /// Bit n: message `next - 1 - n` was skipped. This distinguishes a late message from a repeat.
        std::uint32_t skipped = 0;
    };

    static constexpr std::uint32_t window = 32;

    [[nodiscard]] std::uint32_t seal_of(PlayerId player) const {
        return scoreboard_.run ^ static_cast<std::uint32_t>(raw(player) ^ raw(player) >> 32);
    }

    Peer& peer(std::uint32_t seat) {
        const auto found = std::ranges::lower_bound(peers_, seat, {}, &Peer::seat);
        return found != peers_.end() && found->seat == seat ? *found
                                                            : *peers_.insert(found, Peer{{.seat = seat}});
    }

    void note(Peer& from, std::uint32_t number) {
        if (number < from.next) {
            note_disorder(from, number);
            return;
        }
        const std::uint32_t gap = number - from.next;
        from.skipped = gap + 1 >= window ? ~1U : (from.skipped << (gap + 1)) | (((1U << gap) - 1) << 1);
        if (from.count++ == 0) from.first = number;
        from.next = number + 1;
    }

    void note_disorder(Peer& from, std::uint32_t number) {
        const std::uint32_t age = from.next - 1 - number;
        if (age >= window || (from.skipped >> age & 1U) == 0) {
            return scoreboard_.count_error("duplicate", "a message came twice, or far out of order");
        }
        scoreboard_.count_error("out_of_order", "a message came after a later one of the same sender");
        from.skipped &= ~(1U << age);
        from.first = std::min(from.first, number);
        ++from.count;
    }

    void log_stay() {
        if (!stay_) return;
        DeliveryLog& log = scoreboard_.deliveries;
        for (Peer& from : peers_) {
            if (from.count == 0) continue;
            log.heard.push_back(static_cast<const DeliveryLog::Heard&>(from));
            ++stay_->senders;
            from.count = from.skipped = 0;
        }
        log.stays.push_back(*stay_);
    }

    Scoreboard& scoreboard_;
    PlayerId player_;
    DeliveryLog::Sender sender_;
    std::optional<DeliveryLog::Stay> stay_;
    /// Sorted by seat.
    std::vector<Peer> peers_;
    Probe input_{};
    std::uint32_t sent_ = 0;
    std::uint32_t echoed_ = 0;
    /// Inputs before this number may never be echoed.
    std::uint32_t unechoed_ = 0;
    bool present_ = false;
    /// An input found no room, so the match may have ended before the bot heard of it.
    bool shut_out_ = false;
};

}  // namespace

std::unique_ptr<Strategy> make_relay_strategy(RoomId room, PlayerId player, Scoreboard& scoreboard) {
    return std::make_unique<RelayStrategy>(room, player, scoreboard);
}

}  // namespace ringside::play
