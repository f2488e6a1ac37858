#include "client/c/handle.h"

namespace ringside::c {
namespace {

/// Writes one event's fields.
struct Flattener {
    ringside_client& client;
    ringside_event& out;

    template <class Item>
    void data(std::span<const Item> items) const {
        out.data = reinterpret_cast<const std::uint8_t*>(items.data());
        out.data_size = static_cast<std::uint32_t>(items.size_bytes());
    }
    void code(std::string_view words) const { out.code = (client.code = words).c_str(); }
    void cell(Cell at) const {
        out.x = at.x;
        out.y = at.y;
    }
    void wallet(const auto& status) const {
        out.player = raw(status.player);
        out.coins = status.coins;
        out.rating = status.rating;
        out.text = status.name.c_str();
    }
    void player(const SeenPlayer& seen) const {
        out.player = raw(seen.player);
        out.seat = seen.seat;
        out.team = seen.team;
    }

    void operator()(const event::RoomMessage& message) const {
        out.message_type = message.type;
        data(message.payload);
    }
    void operator()(const event::LoggedIn& status) const {
        wallet(status);
        out.ticket = status.open_ticket;
        data(Bytes{status.session_token});
    }
    void operator()(const event::Profile& profile) const { wallet(profile); }
    void operator()(const event::Queued& queued) const {
        out.ticket = queued.ticket;
        out.coins = queued.coins;
        code(queued.code);
    }
    void operator()(const event::Matched& matched) const {
        out.ticket = matched.ticket;
        out.room = raw(matched.room);
    }
    void operator()(const event::Entered& entered) const {
        out.room = raw(entered.room);
        out.seat = entered.seat;
        out.team = entered.team;
        out.time_ms = entered.room_time.count();
        out.text = entered.game.c_str();
        out.flag = entered.again ? 1 : 0;
        cell(entered.cell.value_or(Cell{}));
    }
    void operator()(const event::Settled& settled) const {
        out.ticket = settled.ticket;
        out.room = raw(settled.room);
        out.reward = settled.reward;
        out.coins = settled.coins;
        out.rating = settled.rating;
    }
    void operator()(const event::Refunded& refunded) const {
        out.ticket = refunded.ticket;
        out.coins = refunded.coins;
        code(refunded.reason);
    }
    void operator()(const event::Party& party) const {
        code(party.code);
        data(std::span{party.members});
    }
    void operator()(const event::PartyQueued& call) const {
        out.player = raw(call.player);
        out.text = call.mode.c_str();
        code(call.code);
    }
    void operator()(const event::Leaderboard& board) const {
        client.standings.clear();
        for (const auto* rows : {&board.top, &board.around}) {
            for (const event::Standing& row : *rows)
                client.standings.push_back({raw(row.player), row.rank, row.rating});
        }
        out.top = static_cast<std::uint32_t>(board.top.size());
        data(std::span<const ringside_standing>{client.standings});
    }
    void operator()(const event::Kicked& kicked) const { code(kicked.reason); }
    void operator()(const event::Error& error) const {
        out.request = raw(error.request);
        out.text = error.message.c_str();
        out.flag = error.fatal ? 1 : 0;
        out.time_ms = error.retry_after.count();
        code(error.code);
    }
    void operator()(const event::Disconnected& lost) const {
        out.text = lost.reason.c_str();
        out.flag = lost.reconnecting ? 1 : 0;
    }
    void operator()(const event::Unreachable& lost) const { out.text = lost.reason.c_str(); }
    void operator()(const event::Answer& answer) const {
        out.request = raw(answer.request);
        out.message_type = answer.type;
        out.coins = answer.coins;
        out.text = answer.game.c_str();
        data(Bytes{answer.payload});
    }
    void operator()(const event::Appeared& seen) const {
        player(seen);
        cell(seen.cell);
    }
    void operator()(const event::Moved& seen) const {
        player(seen);
        cell(seen.stop);
        out.speed = seen.speed;
        out.time_ms = seen.arrives_at.count();
    }
    void operator()(const event::Disappeared& gone) const {
        player({.player = gone.player, .seat = gone.seat});
    }
    void operator()(const Thing& thing) const {
        out.thing = raw(thing.id);
        out.kind = thing.kind;
        cell(thing.cell);
    }
    void operator()(const event::Announcement& news) const { out.text = news.text.c_str(); }
    void operator()(const event::Gap& /*gap*/) const {}
    void operator()(const event::Linked& /*linked*/) const {}
};

// The C numbers follow the order of Event.
template <ringside_event_type Number, class Type>
constexpr bool is_numbered = std::is_same_v<std::variant_alternative_t<Number - 1, Event>, Type>;
static_assert(is_numbered<RINGSIDE_SETTLED, event::Settled> && is_numbered<RINGSIDE_ANSWER, event::Answer> &&
              std::variant_size_v<Event> == RINGSIDE_ANNOUNCEMENT);

}  // namespace
}  // namespace ringside::c

uint32_t ringside_poll(ringside_client* client, ringside_event* event) {
    *event = {.code = "", .text = ""};
    client->event = client->poll();
    if (!client->event) return RINGSIDE_NONE;
    std::visit(ringside::c::Flattener{*client, *event}, *client->event);
    return event->type = static_cast<uint32_t>(client->event->index() + 1);
}
