#include "shm/segment.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
#include <cerrno>

#include "base/descriptor.h"
#include "base/error.h"

namespace ringside {
namespace {

namespace ipc = boost::interprocess;

constexpr std::uint64_t segment_magic = 0x45444953474e4952;  // "RINGSIDE"

SegmentHeader& header_of(const ipc::mapped_region& region) {
    return *static_cast<SegmentHeader*>(region.get_address());
}

}  // namespace

Segment::Segment(const std::filesystem::path& path, Access access) {
    const ipc::mode_t mode = access == Access::read_only ? ipc::read_only : ipc::read_write;
    try {
        const ipc::file_mapping file{path.c_str(), mode};
        region_ = std::make_unique<ipc::mapped_region>(file, mode);
    } catch (const ipc::interprocess_exception& error) {
        throw Failure{fmt::format("cannot map {}: {}", path.string(), error.what())};
    }
    if (region_->get_size() < sizeof(SegmentHeader))
        throw Failure{path.string() + " is not a Ringside segment"};
    bytes_ = std::span{static_cast<std::uint8_t*>(region_->get_address()), region_->get_size()}.subspan(
        sizeof(SegmentHeader));
}

Segment::Segment(Segment&&) noexcept = default;
Segment& Segment::operator=(Segment&&) noexcept = default;
Segment::~Segment() = default;

std::size_t Segment::footprint(std::size_t size) {
    const std::size_t page = ipc::mapped_region::get_page_size();
    return (sizeof(SegmentHeader) + size + page - 1) / page * page;
}

Segment Segment::open(const std::filesystem::path& path, Access access) {
    Segment segment{path, access};
    const SegmentHeader& header = header_of(*segment.region_);
    if (header.magic != segment_magic || header.size != segment.bytes_.size()) {
        throw Failure{path.string() + " is not a Ringside segment"};
    }
    if (header.layout != layout_version) {
        throw Failure{
            fmt::format("{} has shared-memory layout {}, and this binary needs layout {}. Stop the whole "
                        "host, then start it "
                        "with one binary.",
                        path.string(), header.layout, layout_version)};
    }
    return segment;
}

Segment Segment::open_or_create(const std::filesystem::path& path, std::size_t size,
                                const Initialise& initialise) {
    if (!std::filesystem::exists(path)) {
        // The file has no name until it is complete, so a crash here leaves nothing behind.
        const Descriptor file{::open(path.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)};
        if (!file) fail_with_errno("cannot create " + path.string());
        // Without this, a full tmpfs would be a SIGBUS at some later write.
        errno = ::posix_fallocate(file.get(), 0, static_cast<off_t>(sizeof(SegmentHeader) + size));
        if (errno != 0) {
            fail_with_errno(fmt::format("cannot allocate {} KiB for {} (is its tmpfs too small?)",
                                        size / 1024, path.string()));
        }
        const std::string nameless = fmt::format("/proc/self/fd/{}", file.get());
        Segment segment{nameless, Access::read_write};
        header_of(*segment.region_) = {segment_magic, layout_version, size};
        if (initialise) initialise(segment.bytes_);
        if (::linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0)
            return segment;
        if (errno != EEXIST) fail_with_errno("cannot create " + path.string());
    }
    Segment segment = open(path);
    if (segment.bytes_.size() != size) throw Failure{path.string() + " has the wrong size for this binary"};
    return segment;
}

}  // namespace ringside
