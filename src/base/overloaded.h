#pragma once

namespace ringside::play {

/// A visitor made of lambdas.
template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

}  // namespace ringside::play
