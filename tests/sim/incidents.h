#pragma once

#include <bitset>
#include <optional>
#include <vector>

#include "base/address.h"
#include "base/time.h"
#include "sim/fault.h"

namespace ringside::sim {

/// Both ends are included.
struct Span {
    TimePoint from;
    TimePoint until = never;

    [[nodiscard]] bool overlaps(Span other) const { return from <= other.until && other.from <= until; }
};

/// Hosts, by their numbers.
using HostSet = std::bitset<8>;

inline constexpr HostSet all_hosts{0xff};

/// Where a fault struck, or where a check looks for one.
struct Place {
    HostSet hosts = all_hosts;
    /// Empty: all of their processes.
    std::optional<Address> process;

    static Place of(unsigned host, std::optional<Address> process = {}) {
        return {HostSet{}.set(host), process};
    }

    [[nodiscard]] bool overlaps(const Place& other) const {
        return (hosts & other.hosts).any() && (!process || !other.process || process == other.process);
    }
};

/// The faults that have happened. A check excuses something only by a fault at the same place and time.
class Incidents {
public:
    /// False if this only makes the same fault last longer.
    bool add(Fault fault, const Place& place, Span span) {
        for (Incident& known : incidents_) {
            const bool is_same = known.fault == fault && known.place.hosts == place.hosts &&
                                 known.place.process == place.process;
            if (!is_same || !known.span.overlaps(span)) continue;
            known.span.until = std::max(known.span.until, span.until);
            return false;
        }
        incidents_.push_back({fault, place, span});
        return true;
    }

    [[nodiscard]] bool has(std::initializer_list<Fault> faults, const Place& place, Span span) const {
        return std::ranges::any_of(incidents_, [&](const Incident& known) {
            return std::ranges::count(faults, known.fault) != 0 && known.place.overlaps(place) &&
                   known.span.overlaps(span);
        });
    }

private:
    struct Incident {
        Fault fault;
        Place place;
        Span span;
    };

    std::vector<Incident> incidents_;
};

}  // namespace ringside::sim
