#pragma once

#include <functional>

namespace ringside {

/// Where a service sends work that is too slow for its loop.
class Offload {
public:
    /// Runs `work` elsewhere, and `then` on the loop afterwards. False when too much is waiting.
    virtual bool post(std::function<void()> work, std::function<void()> then) = 0;

protected:
    ~Offload() = default;
};

}  // namespace ringside
