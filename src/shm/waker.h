#pragma once

#include "base/descriptor.h"
#include "shm/run_directory.h"

namespace ringside {

/// Wakes one process. It is a named FIFO, so it works again after either side restarts.
class Waker {
public:
    Waker(const RunDirectory& run, Address owner);

    void ring() const;

    /// For the owner: readable after `ring`, until `silence`.
    [[nodiscard]] int fd() const { return fifo_.get(); }
    void silence() const;

private:
    Descriptor fifo_;
};

}  // namespace ringside
