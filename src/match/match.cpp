#include "match/match.h"

#include "match/matchers/kinds.h"

namespace ringside {
namespace {

constexpr Duration longest_warm_up = 300ms;
// While there is no capacity, only the oldest tickets are tried, so that a long queue costs no more.
constexpr std::size_t stalls_per_tick = 256;

}  // namespace

RoomHandle ModeQueue::open(std::span<const Seating> seatings) { return match.open_room(*this, seatings); }

void ModeQueue::join(RoomHandle room, Seating seating) { match.reserve(room, {&seating, 1}, false); }

void ModeQueue::refuse(TicketId ticket) {
    for (const auto& member : match.dissolve(ticket)) match.refuse(member, wire::RefundReason::room_full);
}

Match::Match(Runtime& runtime, const Config& config, const Catalog& catalog, ModeGaugeTable* shown)
    : runtime_(runtime) {
    for (const auto& [name, mode] : config.modes) {
        ModeQueue& queue = queues_.try_emplace(name, *this, mode, "").first->second;
        queue.matcher = catalog.kinds.at(mode.kind).create(mode, queue);
    }
    if (shown != nullptr) show_modes(*shown);
    for (unsigned server = 0; server < max_room_servers; ++server) {
        if (runtime.has_ever_run(Address::room(server))) awaited_.insert(Address::room(server));
    }
    // A world's room processes are not known in advance, so this one stands for them, and never answers.
    if (config.is_in_cluster()) awaited_.insert(Address::match());
}

void Match::on_peer_started(Address peer) {
    if (peer.role == Role::room) return forget_server(peer);
    remove_members([peer](Address logic) { return logic == peer; });
    for (unsigned shard = 0; shard < runtime_.logics() && peer.host == 0; ++shard) {
        if (shard != peer.index) control_.send(Address::logic(shard), control::PartyNewsT{});
    }
}

void Match::forget_host(HostId host) {
    remove_members([host](Address logic) { return logic.host == host; });
    for (const auto& [address, server] : directory_.servers()) {
        if (address.host == host) forget_server(address);
    }
    std::erase_if(directory_.servers(), [host](const auto& entry) { return entry.first.host == host; });
}

void Match::on_record(Address from, Record record) {
    using namespace control;
    dispatch_control<TicketOpened, TicketClosed, PartyNews, ServerReady, RoomStatus, WrongFee, SeatRevoke>(
        record.bytes, [&](const auto& message) { on(from, message); });
}

void Match::on_turn() {
    const TimePoint now = runtime_.now();
    if (now > started_at_ + longest_warm_up) awaited_.clear();
    expire_reservations();
    if (server_check_.is_due(now)) {
        check_servers();
        count_waiting();
        std::erase_if(private_queues_, [](const auto& entry) {
            return entry.second.users == 0 && !entry.second.awaited_server;
        });
    }
    if (groups_.size() != 0 && tick_.is_due(now)) {
        submit_parked();
        for (auto* queues : {&queues_, &private_queues_}) {
            for (auto& [name, queue] : *queues) queue.matcher->on_tick(match_time(now));
        }
    }
}

TimePoint Match::next_deadline() const {
    return std::min(server_check_.next(), groups_.size() != 0 ? tick_.next() : never);
}

ModeQueue* Match::find_queue(const std::string& mode, const std::string& code) {
    const auto open = queues_.find(mode);
    if (open == queues_.end()) return nullptr;
    if (code.empty()) return &open->second;
    ModeQueue& queue = private_queues_.try_emplace(code, *this, open->second.mode, code).first->second;
    queue.gauges = open->second.gauges;
    if (!queue.matcher) queue.matcher = make_private_matcher(queue.mode, queue);
    return &queue;
}

void Match::submit(TicketId id) {
    Group& group = groups_[id];
    if (!awaited_.empty() || group.queue->awaited_server) return park(id);
    group.state = Group::State::matching;
    std::int64_t ratings = 0;
    for (const Member& member : group.members) ratings += member.ticket.rating;
    const Ticket ticket{
        .id = id,
        .size = static_cast<std::uint16_t>(group.members.size()),
        .rating = static_cast<std::int32_t>(ratings / std::ssize(group.members)),
        .since = match_time(std::ranges::max_element(group.members, {}, &Member::since)->since)};
    group.queue->matcher->match(ticket, match_time(runtime_.now()));
}

void Match::park(TicketId id) {
    groups_[id].state = Group::State::parked;
    parked_.push_back(id);
}

void Match::submit_parked() {
    std::deque<TicketId> waiting = std::exchange(parked_, {});
    for (; !waiting.empty() && parked_.size() < stalls_per_tick; waiting.pop_front()) {
        const Group* group = groups_.find(waiting.front());
        if (group != nullptr && group->state == Group::State::parked) submit(waiting.front());
    }
    waiting.insert(waiting.begin(), parked_.begin(), parked_.end());
    // Cancelled tickets leave their ids behind, which must not pile up during a long stall.
    if (waiting.size() > 2 * groups_.size() + stalls_per_tick) {
        std::vector<bool> seen(raw(std::ranges::max(waiting)) + 1);
        std::erase_if(waiting, [&](TicketId id) {
            const bool is_useless = groups_.find(id) == nullptr || seen[raw(id)];
            seen[raw(id)] = true;
            return is_useless;
        });
    }
    parked_ = std::move(waiting);
}

}  // namespace ringside
