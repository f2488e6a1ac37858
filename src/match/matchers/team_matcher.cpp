#include "match/matchers/team_matcher.h"

#include <bit>
#include <functional>

namespace ringside {
namespace {

/// A ticket that returns to a lane is moved forward by at most this many places. If that is not enough, the
/// next tick sorts the lane.
constexpr int max_overtaken = 32;

/// A ticket looks at no more occupied bands on either side than the room has seats, plus this many.
constexpr std::size_t extra_bands = 64;

static_assert(max_party_size <= 16, "a band has 16 bits for its lanes");

template <class Visit>
void for_each_lane(unsigned lanes, Visit visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

std::uint16_t lane_bit(unsigned size) { return static_cast<std::uint16_t>(1U << (size - 1)); }

void sort_oldest_first(std::span<Ticket> tickets) { std::ranges::sort(tickets, {}, &Ticket::since); }

}  // namespace

void TeamMatcher::match(const Ticket& ticket, MatchTime /*now*/) {
    const std::uint32_t index = raw(ticket.id);
    const BandNumber number = band_of(mode_, ticket.rating);
    const RankedBand own{number, find_or_add_band(number)};
    if (index >= tickets_.size()) tickets_.resize(std::size_t{index} + 1);
    tickets_[index] = {.since = ticket.since, .rating = ticket.rating, .band = own.band, .size = ticket.size};
    enqueue(index);

    const Band& band = bands_[own.band];
    if (band.players < mode_.room_size) return;
    // Any match that this ticket makes possible has a ticket of its size, so start from the oldest of that
    // size.
    try_to_open(band.lanes[ticket.size - 1].first, {&own, 1}, false);
}

void TeamMatcher::cancel(TicketId ticket) {
    const Waiting& waiting = tickets_[raw(ticket)];
    Band& band = bands_[waiting.band];
    IndexList& lane = band.lanes[waiting.size - 1];
    lane.erase(tickets_, raw(ticket));
    band.players -= waiting.size;
    if (lane.empty()) band.occupied ^= lane_bit(waiting.size);
}

void TeamMatcher::clear() {
    tickets_.clear();
    bands_.clear();
    unused_bands_.clear();
    band_by_number_.clear();
    ranked_.clear();
    ranked_count_ = 0;
}

void TeamMatcher::on_tick(MatchTime now) {
    tidy_bands();
    anchors_.clear();
    for (std::uint32_t rank = 0; rank < ranked_.size(); ++rank) {
        for_each_lane(bands_[ranked_[rank].band].occupied,
                      [&](unsigned lane) { offer_anchor(rank, lane, now); });
    }

    while (!anchors_.empty()) {
        std::ranges::pop_heap(anchors_, std::greater{});
        const auto [since, rank, lane] = anchors_.back();
        anchors_.pop_back();
        const std::uint32_t front = bands_[ranked_[rank].band].lanes[lane].first;
        // An older ticket's match may have taken the ticket that was offered.
        if (front != no_index && tickets_[front].since == since) {
            const Outcome outcome =
                try_to_open(front, within_reach(rank, now - since), is_due_bots(now - since));
            if (outcome == Outcome::no_capacity) return;
            if (outcome == Outcome::waits) continue;
        }
        offer_anchor(rank, lane, now);
    }
}

std::uint32_t TeamMatcher::find_or_add_band(BandNumber number) {
    if (const auto found = band_by_number_.find(number); found != band_by_number_.end()) return found->second;
    if (unused_bands_.empty()) {
        unused_bands_.push_back(static_cast<std::uint32_t>(bands_.size()));
        bands_.emplace_back();
    }
    const std::uint32_t band = unused_bands_.back();
    unused_bands_.pop_back();
    band_by_number_.emplace(number, band);
    ranked_.push_back({number, band});
    return band;
}

void TeamMatcher::enqueue(std::uint32_t index) {
    const Waiting& waiting = tickets_[index];
    Band& band = bands_[waiting.band];
    IndexList& lane = band.lanes[waiting.size - 1];
    std::uint32_t ahead = lane.last;
    for (int overtaken = 0; ahead != no_index && tickets_[ahead].since > waiting.since; ++overtaken) {
        if (overtaken == max_overtaken) {
            band.unsorted |= lane_bit(waiting.size);
            break;
        }
        ahead = tickets_[ahead].links.previous;
    }
    lane.insert_after(tickets_, ahead, index);
    band.players += waiting.size;
    band.occupied |= lane_bit(waiting.size);
}

void TeamMatcher::sort_lane(IndexList& lane) {
    candidates_.clear();
    for (std::uint32_t index = lane.first; index != no_index; index = tickets_[index].links.next) {
        candidates_.push_back(ticket_at(index));
    }
    sort_oldest_first(candidates_);
    lane = {};
    for (const Ticket& ticket : candidates_) lane.insert_after(tickets_, lane.last, raw(ticket.id));
}

void TeamMatcher::tidy_bands() {
    const auto added = ranked_.begin() + static_cast<std::ptrdiff_t>(ranked_count_);
    std::sort(added, ranked_.end());
    std::inplace_merge(ranked_.begin(), added, ranked_.end());

    ranked_count_ = 0;
    for (const RankedBand ranked : ranked_) {
        Band& band = bands_[ranked.band];
        for_each_lane(band.unsorted, [&](unsigned lane) { sort_lane(band.lanes[lane]); });
        band.unsorted = 0;
        if (band.players != 0) {
            ranked_[ranked_count_++] = ranked;
        } else {
            band_by_number_.erase(ranked.number);
            unused_bands_.push_back(ranked.band);
        }
    }
    ranked_.resize(ranked_count_);
}

void TeamMatcher::offer_anchor(std::uint32_t rank, unsigned lane, MatchTime now) {
    const std::uint32_t front = bands_[ranked_[rank].band].lanes[lane].first;
    if (front == no_index) return;
    const MatchTime since = tickets_[front].since;
    std::size_t players = 0;
    for (const RankedBand& ranked : within_reach(rank, now - since)) players += bands_[ranked.band].players;
    if (players < mode_.room_size && !is_due_bots(now - since)) return;
    anchors_.push_back({since, rank, lane});
    std::ranges::push_heap(anchors_, std::greater{});
}

std::span<const TeamMatcher::RankedBand> TeamMatcher::within_reach(std::uint32_t rank,
                                                                   MatchTime waited) const {
    const BandNumber own = ranked_[rank].number;
    const BandNumber reach = bands_gained(mode_, waited);
    const std::size_t limit = mode_.room_size + extra_bands;
    std::size_t low = rank;
    std::size_t high = rank;
    while (low > 0 && rank - low < limit && own - ranked_[low - 1].number <= reach) --low;
    while (high + 1 < ranked_.size() && high - rank < limit && ranked_[high + 1].number - own <= reach)
        ++high;
    return std::span{ranked_}.subspan(low, high - low + 1);
}

bool TeamMatcher::is_due_bots(MatchTime waited) const {
    return mode_.bot_fill != MatchTime::zero() && waited >= mode_.bot_fill;
}

Ticket TeamMatcher::ticket_at(std::uint32_t index) const {
    const Waiting& waiting = tickets_[index];
    return {TicketId{index}, waiting.size, waiting.rating, waiting.since};
}

void TeamMatcher::gather_candidates(std::uint32_t anchor, std::span<const RankedBand> reach) {
    candidates_.assign(1, ticket_at(anchor));
    for (const RankedBand& ranked : reach) {
        const Band& band = bands_[ranked.band];
        for_each_lane(band.occupied, [&](unsigned lane) {
            const unsigned size = lane + 1;
            std::uint32_t index = band.lanes[lane].first;
            for (unsigned seats = size; index != no_index && seats <= mode_.room_size; seats += size) {
                if (index != anchor) candidates_.push_back(ticket_at(index));
                index = tickets_[index].links.next;
            }
        });
    }
    sort_oldest_first(std::span{candidates_}.subspan(1));
}

TeamMatcher::Outcome TeamMatcher::try_to_open(std::uint32_t anchor, std::span<const RankedBand> reach,
                                              bool with_bots) {
    gather_candidates(anchor, reach);
    std::span<Placement> placements = packer_.fill(candidates_, 1);
    if (placements.empty() && with_bots) placements = packer_.spread(candidates_);
    if (placements.empty()) return Outcome::waits;
    for (const Placement& placement : placements) cancel(placement.ticket.id);
    const RoomHandle room = results_.open(balancer_.balance(placements, mode_.teams));
    return room == RoomHandle::none ? Outcome::no_capacity : Outcome::opened;
}

}  // namespace ringside
