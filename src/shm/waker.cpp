#include "shm/waker.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <tuple>

#include "base/error.h"

namespace ringside {

Waker::Waker(const RunDirectory& run, Address owner) {
    const std::filesystem::path path = run.path() / (owner.name() + ".bell");
    if (::mkfifo(path.c_str(), 0600) != 0 && errno != EEXIST)
        fail_with_errno("cannot create " + path.string());
    // A FIFO that is open both ways neither blocks nor reports a hang-up while the other process is down.
    fifo_ = Descriptor{::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)};
    if (!fifo_) fail_with_errno("cannot open " + path.string());
}

// A full FIFO is already readable, so a failed write loses no wake-up.
void Waker::ring() const { std::ignore = ::write(fifo_.get(), "", 1); }

void Waker::silence() const {
    std::array<char, 256> rings{};
    while (::read(fifo_.get(), rings.data(), rings.size()) == std::ssize(rings)) {
    }
}

}  // namespace ringside
