#pragma once

#include <sys/eventfd.h>

#include <array>

#include "base/descriptor.h"

namespace ringside {

/// Descriptors held back, so that a process which has run out can still accept a client to refuse it.
class DescriptorReserve {
public:
    DescriptorReserve() { refill(); }

    /// False, and none held, while there are too few to spare.
    bool refill() {
        for (Descriptor& spare : spares_) {
            if (!spare) spare = Descriptor{::eventfd(0, EFD_CLOEXEC)};
            if (spare) continue;
            release();
            return false;
        }
        return true;
    }

    /// False if none were held.
    bool release() { return static_cast<bool>(std::exchange(spares_, {}).front()); }

private:
    std::array<Descriptor, 16> spares_;
};

}  // namespace ringside
