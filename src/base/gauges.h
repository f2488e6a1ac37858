#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace ringside {

enum class Gauge : std::uint8_t {
    /// Gate.
    connections,
    /// Logic.
    players_online,
    /// Logic: tickets that have no seat yet.
    tickets,
    /// Logic: escrows that it has yet to end.
    open_escrows,
    /// Room: those still playing.
    rooms,
    /// Room: results that logic has yet to confirm.
    unconfirmed_results,
};

/// What one process shows of itself. Only that process writes them; any may read.
class Gauges {
public:
    void set(Gauge gauge, std::size_t value) { at(gauge).store(value, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t get(Gauge gauge) const {
        return values_.at(static_cast<std::size_t>(gauge)).load(std::memory_order_relaxed);
    }

private:
    std::atomic<std::uint64_t>& at(Gauge gauge) { return values_.at(static_cast<std::size_t>(gauge)); }

    std::array<std::atomic<std::uint64_t>, 32> values_{};
};

}  // namespace ringside
