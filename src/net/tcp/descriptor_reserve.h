#pragma once

#include <sys/eventfd.h>

#include <array>

#include "base/descriptor.h"

namespace ringside {

/// Descriptors held back, so that a process which has run out can still accept a client to reject it.
class DescriptorReserve {
public:
    DescriptorReserve() { refill(); }

    /// False if the process has too few descriptors. The reserve is then empty.
    bool refill() {
        for (Descriptor& spare : spares_) {
            if (!spare) spare = Descriptor{::eventfd(0, EFD_CLOEXEC)};
            if (spare) continue;
            release();
            return false;
        }
        return true;
    }

    void release() { spares_ = {}; }
    [[nodiscard]] bool is_held() const { return static_cast<bool>(spares_.front()); }

private:
    std::array<Descriptor, 16> spares_;
};

}  // namespace ringside
