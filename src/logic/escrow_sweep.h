#pragma once

#include "logic/shard.h"

namespace ringside::logic {

/// Walks the index of open escrows once a minute, so that the escrow of an absent player is found and ended.
class EscrowSweep {
public:
    /// `found` gets each entry that is this shard's to deal with.
    EscrowSweep(Shard& shard, std::function<void(const IndexedEscrow&)> found)
        : shard_(shard), found_(std::move(found)) {}

    void advance() {
        if (next_deadline() > shard_.runtime.now()) return;
        start_at_ = never;
        is_hurried_ = false;
        shard_.hosts->allow_sweep([this](Duration wait) {
            if (wait == Duration{}) return read_page(std::nullopt);
            start_at_ = shard_.runtime.now() + wait;
        });
    }

    [[nodiscard]] TimePoint next_deadline() const {
        if (start_at_ == never || !shard_.hosts->has_lease()) return never;
        return is_hurried_ ? shard_.runtime.now() : start_at_;
    }

    /// Starts another sweep as soon as none is under way.
    void hurry() { is_hurried_ = true; }
    [[nodiscard]] bool has_finished_once() const { return has_finished_once_; }

private:
    static constexpr Duration interval = 60s;
    static constexpr Duration retry = 100ms;

    void read_page(std::optional<IndexedEscrow> after) {
        PlayerStore{shard_.redis}.open_escrows(
            after, [this](const std::optional<std::vector<IndexedEscrow>>& page) {
                if (!page || page->empty()) {
                    has_finished_once_ = has_finished_once_ || page.has_value();
                    start_at_ = shard_.runtime.now() + (page ? interval : retry);
                    return;
                }
                for (const IndexedEscrow& entry : *page) {
                    const bool is_of_this_shard =
                        shard_.runtime.logic_of(entry.player) == shard_.runtime.self();
                    if (is_of_this_shard && shard_.hosts->must_sweep(entry)) found_(entry);
                }
                const IndexedEscrow& last = page->back();
                read_page(shard_.hosts->sweeps_for_itself(last.home) ? IndexedEscrow{.home = last.home}
                                                                     : last);
            });
    }

    Shard& shard_;
    std::function<void(const IndexedEscrow&)> found_;
    /// `never` during a sweep.
    TimePoint start_at_;
    bool is_hurried_ = false;
    bool has_finished_once_ = false;
};

}  // namespace ringside::logic
