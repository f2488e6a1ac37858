#pragma once

#include <sched.h>
#include <sys/mount.h>

#include <vector>

#include "support/temp_directory.h"

namespace ringside::test {

/// Mounts that only this thread sees, and the threads and processes that it starts. They end with this
/// object.
class OwnMounts {
public:
    OwnMounts()
        : is_allowed_(::unshare(CLONE_NEWNS) == 0 &&
                      ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0) {}
    OwnMounts(const OwnMounts&) = delete;
    OwnMounts& operator=(const OwnMounts&) = delete;
    ~OwnMounts() {
        for (const std::string& target : targets_) ::umount2(target.c_str(), MNT_DETACH);
    }

    /// False without root, when the test should be skipped.
    [[nodiscard]] bool is_allowed() const { return is_allowed_; }

    void replace_file(const std::string& target, const std::string& source) {
        add(source, target, nullptr, MS_BIND, nullptr);
    }

    void add_small_disk(const std::string& target) { add("disk", target, "tmpfs", 0, "size=4m,mode=700"); }

private:
    void add(const std::string& source, const std::string& target, const char* type, unsigned long flags,
             const char* options) {
        ensure(is_allowed_);
        if (::mount(source.c_str(), target.c_str(), type, flags, options) != 0)
            fail_with_errno("mount " + target);
        targets_.push_back(target);
    }

    bool is_allowed_;
    std::vector<std::string> targets_;
};

}  // namespace ringside::test
