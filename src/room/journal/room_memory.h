#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>

#include "base/bytes.h"
#include "shm/segment.h"

namespace ringside {

/// A region for each room, which outlives the process. Regions start at a multiple of 8.
class RoomMemory {
public:
    using Region = std::span<std::uint8_t>;
    using Fill = std::function<void(Region zeroed)>;

    /// The new region takes the place of the room's earlier one in one step, once `fill` has returned.
    /// Empty, with the earlier one still valid, when there is no space.
    virtual Region replace(RoomId room, std::size_t size, const Fill& fill) = 0;
    virtual void release(RoomId room) = 0;
    /// What an earlier process left.
    virtual std::map<RoomId, Region> survivors() = 0;

    /// The texts of the shapes that checkpoints name. All of a host's room processes share them.
    virtual void keep_shape(const std::string& text) = 0;
    [[nodiscard]] virtual std::set<std::string> shapes() const = 0;

protected:
    ~RoomMemory() = default;
};

/// Files in a folder on tmpfs.
class SharedRoomMemory final : public RoomMemory {
public:
    explicit SharedRoomMemory(std::filesystem::path folder);

    Region replace(RoomId room, std::size_t size, const Fill& fill) override;
    void release(RoomId room) override;
    std::map<RoomId, Region> survivors() override;
    void keep_shape(const std::string& text) override;
    [[nodiscard]] std::set<std::string> shapes() const override { return shapes_in(folder_.parent_path()); }

    static std::filesystem::path path_of(const std::filesystem::path& folder, RoomId room);
    static std::set<std::string> shapes_in(const std::filesystem::path& run_directory);

private:
    std::filesystem::path folder_;
    std::map<RoomId, Segment> segments_;
};

/// Outlives a RoomServer, but not its process.
class HeapRoomMemory final : public RoomMemory {
public:
    Region replace(RoomId room, std::size_t size, const Fill& fill) override {
        Buffer fresh(size);
        fill(fresh);
        return regions_[room] = std::move(fresh);
    }
    void release(RoomId room) override { regions_.erase(room); }
    std::map<RoomId, Region> survivors() override {
        std::map<RoomId, Region> regions;
        for (auto& [room, bytes] : regions_) regions[room] = bytes;
        return regions;
    }
    void keep_shape(const std::string& text) override { shapes_.insert(text); }
    [[nodiscard]] std::set<std::string> shapes() const override { return shapes_; }

private:
    std::map<RoomId, Buffer> regions_;
    std::set<std::string> shapes_;
};

}  // namespace ringside
